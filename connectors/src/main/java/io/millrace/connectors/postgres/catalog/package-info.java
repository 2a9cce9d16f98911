/** What PostgreSQL holds, and all SQL that is sent to it. */
@NullMarked
package io.millrace.connectors.postgres.catalog;

import org.jspecify.annotations.NullMarked;
