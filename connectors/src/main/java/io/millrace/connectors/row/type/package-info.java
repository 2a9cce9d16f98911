/** ClickHouse's types, one small codec each. Values are held in RowBinary form. */
@NullMarked
package io.millrace.connectors.row.type;

import org.jspecify.annotations.NullMarked;
