package io.millrace.job.cli;

import picocli.CommandLine.Command;

@Command(
    name = "dead-letters",
    description = "Lists, replays or removes the records that could not be stored.",
    subcommands = {ListLettersCommand.class, ReplayCommand.class, PurgeCommand.class})
final class DeadLettersCommand {}
