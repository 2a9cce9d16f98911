package io.millrace.sandbox;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which part may use which. A rule that matches no class fails. */
class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.millrace");

  @ParameterizedTest(name = "{0} does not use {1}")
  @CsvSource({
    "connectors.postgres, connectors.kafka",
    "connectors.postgres, connectors.clickhouse",
    "connectors.kafka, connectors.postgres",
    "connectors.kafka, connectors.clickhouse",
    "connectors.clickhouse, connectors.postgres",
    "connectors.clickhouse, connectors.kafka",
    "connectors.row, connectors.postgres",
    "connectors.row, connectors.kafka",
    "connectors.row, connectors.clickhouse",
    "connectors.text, connectors.row",
    "connectors.text, connectors.postgres",
    "connectors.text, connectors.kafka",
    "connectors.text, connectors.clickhouse",
    "connectors, job",
    "connectors, sandbox",
    "job, sandbox"
  })
  void aPartDoesNotUseThoseBesideOrAboveIt(String part, String other) {
    noClasses()
        .that()
        .resideInAPackage("io.millrace." + part + "..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.millrace." + other + "..")
        .check(CLASSES);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "hierarchy.Tree",
        "hierarchy.Keeper",
        "hierarchy.PathJoin",
        "hierarchy.StoredPaths",
        "dedup.LastVersionWins",
        "commit.Batches",
        "load.LoadBook",
        "postgres.Stamper",
        "state.Page",
        "state.Pages"
      })
  void aRuleHasNoFlinkInIt(String rule) {
    noClasses()
        .that()
        .haveNameMatching(".*\\." + rule + "(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.flink..")
        .check(CLASSES);
  }

  @Test
  void thePartsOfAModuleFormNoCycle() {
    slices().matching("io.millrace.(*).(*)..").should().beFreeOfCycles().check(CLASSES);
  }
}
