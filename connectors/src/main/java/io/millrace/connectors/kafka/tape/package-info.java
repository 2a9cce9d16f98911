/** A record's values as a flat list of tokens, and the parsers that fill it. */
@NullMarked
package io.millrace.connectors.kafka.tape;

import org.jspecify.annotations.NullMarked;
