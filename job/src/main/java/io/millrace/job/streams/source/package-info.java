/** The one source that reads all streams. */
@NullMarked
package io.millrace.job.streams.source;

import org.jspecify.annotations.NullMarked;
