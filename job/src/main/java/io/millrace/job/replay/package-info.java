/** Takes dead letters through the running job again. */
@NullMarked
package io.millrace.job.replay;

import org.jspecify.annotations.NullMarked;
