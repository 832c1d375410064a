# Two servers behind a load balancer, on PostgreSQL and S3. See docs/guide/team.md.
name: quire

x-server: &server
  build: ..
  command: [serve, --addr, "0.0.0.0:7400", --public-url, "${QUIRE_PUBLIC_URL:-http://localhost:7400}"]
  environment:
    QUIRE_KEY: ${QUIRE_KEY:?set it in deploy/.env}
    QUIRE_DATABASE: postgres://quire@postgres/quire?sslmode=disable
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    QUIRE_BLOBS: s3://quire/blobs?endpoint=http://s3:8333&region=us-east-1
    AWS_ACCESS_KEY_ID: quire
    AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in deploy/.env}
  depends_on:
    postgres: {condition: service_healthy}
    bucket: {condition: service_completed_successfully}
  init: true
  restart: unless-stopped
  stop_grace_period: 1m

services:
  server-a: *server
  server-b: *server

  balancer:
    image: nginx:1.28-alpine
    ports: ["127.0.0.1:7400:80"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    # nginx looks the servers up only when it starts.
    depends_on:
      server-a: {condition: service_started, restart: true}
      server-b: {condition: service_started, restart: true}
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: quire
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=quire]
      interval: 2s
      retries: 30
    restart: unless-stopped

  s3:
    image: &seaweedfs chrislusf/seaweedfs:4.18
    command: [server, -s3, -dir=/data, -ip=s3, -ip.bind=0.0.0.0, -volume.max=0, -master.volumeSizeLimitMB=1024, -master.telemetry=false]
    environment:
      AWS_ACCESS_KEY_ID: quire
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?set it in deploy/.env}
    volumes: ["s3:/data"]
    restart: unless-stopped

  bucket:
    image: *seaweedfs
    entrypoint: [sh, -c]
    command:
      - |
        run() { echo "$$1" | weed shell -master=s3:9333; }
        until run s3.bucket.list | grep -qw quire; do run 's3.bucket.create -name quire'; sleep 1; done
    depends_on: [s3]

volumes:
  postgres:
  s3:
