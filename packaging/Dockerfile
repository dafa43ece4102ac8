# After `cargo xtask dist` on x86-64 Linux:
#   docker build --file packaging/Dockerfile --tag chartwright target/dist

# The program alone, for charts on disk: add `--target minimal`.
FROM scratch AS minimal
COPY render /usr/local/bin/render
USER 65532
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/render"]

# With what remote charts, `--base` and Flux repositories need.
FROM alpine:3.22
RUN apk add --no-cache ca-certificates git kustomize
COPY render /usr/local/bin/render
USER 65532
ENV HOME=/tmp
WORKDIR /work
ENTRYPOINT ["/usr/local/bin/render"]
