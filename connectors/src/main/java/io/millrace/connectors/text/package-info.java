/** Text from servers, records and files, as it is shown to people. */
@NullMarked
package io.millrace.connectors.text;

import org.jspecify.annotations.NullMarked;
