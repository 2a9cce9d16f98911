name: %1$s
checkpoint-interval: %2$s
clickhouse:
  url: ${CLICKHOUSE_URL}
  database: %1$s
postgres:
  url: ${POSTGRES_URL}
  user: ${PGUSER}
  password: ${PGPASSWORD}
