package transport

import (
	"context"
	"crypto/tls"
	"net"
)

type socketKey struct{}

// ConnContext must be the ConnContext of the http.Server that serves exchanges.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	if secured, ok := conn.(*tls.Conn); ok {
		conn = secured.NetConn()
	}
	return context.WithValue(ctx, socketKey{}, conn)
}

// resetUnlessFinished guards a stream to an HTTP/1.0 client, such as a proxy. There the close of the
// connection marks the end, so only a reset tells half from whole. The kernel sends it even if the process dies.
func (x *Exchange) resetUnlessFinished() {
	if x.Request.ProtoAtLeast(1, 1) || x.Header().Get("Content-Length") != "" {
		return
	}
	if socket, ok := x.Context().Value(socketKey{}).(*net.TCPConn); ok {
		x.unframed = socket
		_ = socket.SetLinger(0)
	}
}
