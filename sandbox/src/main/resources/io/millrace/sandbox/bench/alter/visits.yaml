name: %1$s
clickhouse:
  url: ${CLICKHOUSE_URL}
  database: %1$s
postgres:
  url: ${POSTGRES_URL}
  user: ${PGUSER}
  password: ${PGPASSWORD}
tables:
  visits:
    postgres: public.visits
    partition-by: month
