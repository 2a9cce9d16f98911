/** The entry point of a checkout: the commands of the job, and those that need local servers. */
@NullMarked
package io.millrace.sandbox;

import org.jspecify.annotations.NullMarked;
