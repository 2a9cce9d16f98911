/** Made-up data in the shape of GitLab, and the means to check a copy of it. */
@NullMarked
package io.millrace.sandbox.gitlab;

import org.jspecify.annotations.NullMarked;
