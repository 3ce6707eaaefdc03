package transport

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// Access says who may call.
type Access struct {
	// Tokens is nil on a server that asks for none. Such a server refuses other sites' pages instead.
	Tokens Tokens
	// Operators are the tenants that may see the whole server's figures.
	Operators []string
	// Loopback says that only this machine can connect.
	Loopback bool
	// Hosts are further names that a server without tokens answers to. AnyHost stands for all.
	Hosts []string
}

// AnyHost turns the check of the Host header off.
const AnyHost = "*"

// A Denial is the refusal of a caller.
type Denial struct {
	Status       int
	Code, Detail string
	Challenge    string // for the WWW-Authenticate header, if any
}

func (d *Denial) Error() string { return d.Detail }

// CheckHost guards a server without tokens against DNS rebinding, in which a web page points its own
// domain at the server. Its error is a *Denial.
func (a Access) CheckHost(r *http.Request) error {
	if a.Tokens != nil {
		return nil
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if a.answersTo(host) {
		return nil
	}
	return &Denial{Status: http.StatusForbidden, Code: "foreign_host", Detail: fmt.Sprintf(
		"this server has no tokens, and does not answer to the Host %.80q: call it as localhost or by its address, or start it with --allow-host or --token-file", host)}
}

// privateSuffixes end the names that containers have for each other. Nobody can register one in the public DNS.
var privateSuffixes = []string{".internal", ".svc", ".cluster.local"}

func (a Access) answersTo(host string) bool {
	isAllowed := func(allowed string) bool { return allowed == AnyHost || strings.EqualFold(allowed, host) }
	if slices.ContainsFunc(a.Hosts, isAllowed) {
		return true
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || !a.Loopback
	}
	name := strings.TrimSuffix(strings.ToLower(host), ".")
	if name == "" || name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return true
	}
	endsWith := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	isPrivate := !strings.Contains(name, ".") || slices.ContainsFunc(privateSuffixes, endsWith)
	return isPrivate && !a.Loopback
}

var sameOrigin = http.NewCrossOriginProtection()

// Admit decides on a request to a route that is not public, and returns its tenant. Its error is a *Denial.
func (a Access) Admit(r *http.Request) (tenant string, err error) {
	if a.Tokens == nil {
		// The check passes any GET, so it is asked as if about a POST.
		if sameOrigin.Check(&http.Request{Method: http.MethodPost, Host: r.Host, Header: r.Header}) != nil {
			return "", &Denial{Status: http.StatusForbidden, Code: "cross_origin",
				Detail: "this server has no tokens, so it refuses requests from another site's page: use its own console, or start it with --token-file"}
		}
		return "", nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", &Denial{Status: http.StatusUnauthorized, Code: "unauthorized", Challenge: `Bearer realm="eigencut"`,
			Detail: "this server needs a token: send the header Authorization: Bearer <token>"}
	}
	tenant, known := a.Tokens[sha256.Sum256([]byte(strings.TrimSpace(token)))]
	if !known {
		return "", &Denial{Status: http.StatusUnauthorized, Code: "unauthorized", Challenge: `Bearer realm="eigencut", error="invalid_token"`,
			Detail: "the token is not in this server's token file"}
	}
	return tenant, nil
}

// CheckOperator returns a *Denial unless the admitted tenant may see the whole server's figures.
func (a Access) CheckOperator(tenant string) error {
	if a.Tokens == nil || slices.Contains(a.Operators, tenant) {
		return nil
	}
	return &Denial{Status: http.StatusForbidden, Code: "operators_only",
		Detail: "the metrics cover every tenant, so they are for operators: start the server with --operator=" + tenant + ", or read them on --metrics-listen"}
}
