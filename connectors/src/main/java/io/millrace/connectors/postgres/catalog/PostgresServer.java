package io.millrace.connectors.postgres.catalog;

import io.millrace.connectors.row.Secret;
import java.io.Serializable;

/** Where PostgreSQL is. The URL is a JDBC one, and holds no password. */
public record PostgresServer(String url, String user, Secret password) implements Serializable {}
