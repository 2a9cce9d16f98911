/** Text for people: safe in a terminal, and with amounts that are easy to read. */
@NullMarked
package io.millrace.job.text;

import org.jspecify.annotations.NullMarked;
