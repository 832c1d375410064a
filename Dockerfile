FROM --platform=$BUILDPLATFORM golang:1.26-bookworm AS build
# Fetches the release that go.mod names if the image's is older.
ENV GOTOOLCHAIN=auto
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH VERSION=dev
RUN make dist TARGETS="linux/$TARGETARCH" VERSION="$VERSION" \
    && mkdir /out && tar -xzf dist/*.tar.gz -C /out --strip-components=1

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home quire \
    && install -d -o quire -g quire -m 700 /data
COPY --from=build /out/quire /usr/local/bin/
COPY --from=build /out/THIRD_PARTY_NOTICES.txt /usr/share/doc/quire/
USER 10001
WORKDIR /home/quire
ENV QUIRE_DATA=/data
VOLUME /data
EXPOSE 7400
ENTRYPOINT ["quire"]
CMD ["--help"]
