FROM golang:1.26.8 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY internal internal
COPY scripts scripts
COPY NOTICE ./
ARG VERSION
ENV CGO_ENABLED=0 GOFLAGS="-trimpath -tags=grpcnotrace"
RUN go build -ldflags "-s -X $(go list -m)/internal/cli.release=$VERSION" -o /bursar ./cmd/bursar && scripts/notices >THIRD_PARTY_NOTICES

# Debian, and not an empty image, because command tools need a shell.
FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates tini && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /var/lib/bursar --create-home bursar
COPY --from=build /bursar /usr/local/bin/bursar
COPY --from=build /src/NOTICE /src/THIRD_PARTY_NOTICES /usr/share/doc/bursar/
USER 10001
WORKDIR /etc/bursar
VOLUME /var/lib/bursar
EXPOSE 8787
ENTRYPOINT ["tini", "--", "bursar"]
CMD ["serve", "--addr", "0.0.0.0:8787"]
