package io.millrace.job.init;

import java.util.List;

/**
 * What follows the servers in a new pipeline file.
 *
 * @param notes what the user should know, beside the file's own comments
 */
public record Draft(List<String> lines, int tables, List<String> notes) {}
