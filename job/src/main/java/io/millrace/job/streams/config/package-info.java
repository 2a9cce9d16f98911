/** What the stream config says, and which topics belong to which stream. */
@NullMarked
package io.millrace.job.streams.config;

import org.jspecify.annotations.NullMarked;
