# The three servers and a Flink session cluster, for a trial on one machine. See README.md.
name: millrace

x-flink: &flink
  build: .
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      taskmanager.numberOfTaskSlots: 4
      taskmanager.memory.process.size: 4g
      execution.checkpointing.dir: file:///flink-data/checkpoints
      execution.checkpointing.savepoint-dir: file:///flink-data/savepoints
    POSTGRES_URL: jdbc:postgresql://postgres:5432/postgres
    PGUSER: postgres
    PGPASSWORD: ${PGPASSWORD:?Set PGPASSWORD to a password for PostgreSQL}
    KAFKA_BOOTSTRAP_SERVERS: kafka:19092
    CLICKHOUSE_URL: http://clickhouse:8123
  volumes:
    - flink:/flink-data
    - ../examples:/examples:ro

services:
  postgres:
    image: postgres:18
    command: [postgres, -c, wal_level=logical]
    environment:
      POSTGRES_PASSWORD: ${PGPASSWORD:?Set PGPASSWORD to a password for PostgreSQL}
    ports: ["127.0.0.1:5432:5432"]
    volumes:
      - postgres:/var/lib/postgresql
      - ../sandbox/src/main/resources/io/millrace/sandbox/gitlab/schema.sql:/docker-entrypoint-initdb.d/gitlab.sql:ro
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1]
      interval: 2s
      retries: 30

  kafka:
    image: apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_NUM_PARTITIONS: 4
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]

  clickhouse:
    image: clickhouse/clickhouse-server:26.3
    environment:
      CLICKHOUSE_SKIP_USER_SETUP: 1 # The user `default` has no password, as in the sandbox.
    ports: ["127.0.0.1:8123:8123"]
    volumes: ["clickhouse:/var/lib/clickhouse"]
    healthcheck:
      test: [CMD, clickhouse-client, --query, select 1]
      interval: 2s
      retries: 30

  jobmanager:
    <<: *flink
    command: jobmanager
    ports: ["127.0.0.1:8081:8081"]
    depends_on:
      postgres: {condition: service_healthy}
      kafka: {condition: service_started}
      clickhouse: {condition: service_healthy}

  taskmanager:
    <<: *flink
    command: taskmanager
    depends_on: [jobmanager]

volumes:
  flink:
  postgres:
  kafka:
  clickhouse:
