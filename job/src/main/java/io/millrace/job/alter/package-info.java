/**
 * Staged alters: a change is prepared in a copy of its table, which then takes the table's place.
 */
@NullMarked
package io.millrace.job.alter;

import org.jspecify.annotations.NullMarked;
