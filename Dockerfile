# docker run --rm -p 127.0.0.1:8080:8080 "$(docker build -q .)" --no-auth
# docker run --rm -i "$(docker build -q .)" cluster < edges.csv

FROM docker.io/library/golang:1.26 AS build
ENV CGO_ENABLED=0
WORKDIR /src
COPY go.mod go.sum ./
RUN ["go", "mod", "download"]
COPY . .
# The compiler reads the version from here, which needs no shell.
ARG VERSION
ENV GOFLAGS="-trimpath '-ldflags=-s -w -X main.version=${VERSION}'"
RUN ["go", "build", "-o", "/eigencut", "./cmd/eigencut"]
WORKDIR /empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# A new volume takes its owner from the directory that it covers.
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
COPY --from=build /eigencut /eigencut
COPY LICENSE /LICENSE
USER 65532:65532
ENV EIGENCUT_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["/eigencut", "--health-check"]
ENTRYPOINT ["/eigencut"]
