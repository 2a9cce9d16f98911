/** Drafts a first pipeline file from a database, a topic, or Pinot's configs. */
@NullMarked
package io.millrace.job.init;

import org.jspecify.annotations.NullMarked;
