/** Text for people: tables, and amounts that are easy to read. */
@NullMarked
package io.millrace.job.text;

import org.jspecify.annotations.NullMarked;
