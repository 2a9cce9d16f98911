name: bench
checkpoint-interval: %s
clickhouse:
  url: ${CLICKHOUSE_URL}
  database: %s
postgres:
  url: ${POSTGRES_URL}
  user: ${PGUSER}
  password: ${PGPASSWORD}
