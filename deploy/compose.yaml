# A server, a worker and their database. Put DATABASE_PASSWORD=… into a file named .env.

x-sameluck: &sameluck
  build: .
  restart: unless-stopped
  # It reaps the processes that ran rules.
  init: true
  stop_grace_period: 20s
  environment:
    # The port is open to this machine alone, so requests come from its proxy, by way of Docker's
    # gateway. Take this out if you open the port to others.
    SAMELUCK_TRUSTED_PROXY: 172.16.0.0/12,192.168.0.0/16,10.0.0.0/8
    SAMELUCK_DB: postgres://sameluck@database:5432/sameluck
    PGPASSWORD: ${DATABASE_PASSWORD:?put it into .env}
  depends_on:
    database:
      condition: service_healthy

services:
  server:
    <<: *sameluck
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *sameluck
    command: [worker]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sameluck
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?put it into .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30

volumes:
  database:
