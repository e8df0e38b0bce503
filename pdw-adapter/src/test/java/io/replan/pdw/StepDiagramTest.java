package io.replan.pdw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.view.Picture;
import org.junit.jupiter.api.Test;

class StepDiagramTest {
  private static final String EXPLAIN =
      """
      <dsql_query>
        <sql>SELECT kind, COUNT(*) FROM pets GROUP BY kind</sql>
        <dsql_operations>
          <dsql_operation operation_type="RND_ID"><identifier>TEMP_ID_1</identifier></dsql_operation>
          <dsql_operation operation_type="SHUFFLE_MOVE">
            <operation_cost cost="2" accumulative_cost="2" average_rowsize="8" output_rows="5000"/>
            <source_statement>SELECT [T].[kind] AS [kind] FROM [zoo].[dbo].[pets] AS T</source_statement>
            <destination_table>[TEMP_ID_1]</destination_table>
            <shuffle_columns>kind;</shuffle_columns>
          </dsql_operation>
          <dsql_operation operation_type="RETURN">
            <select>SELECT [T].[kind], COUNT(*) FROM [tempdb].[dbo].[TEMP_ID_1] AS T GROUP BY [T].[kind]</select>
          </dsql_operation>
        </dsql_operations>
      </dsql_query>
      """;

  @Test
  void eachMovementCarriesItsReason() {
    String dot = Picture.of(PdwPlan.parse(EXPLAIN)).toDot().replace("\\n", " ");
    assertTrue(
        dot.contains("step 2 shuffle move reads pets On pets.kind. Needed by GROUP BY pets.kind"),
        dot);
    assertTrue(dot.contains("d0n0 -> d0n1 [label=\"est. 5,000\"]"), dot);
    assertEquals(2, dot.lines().filter(line -> line.contains("label=\"step ")).count());
  }

  @Test
  void aPlanWithoutStepsIsDrawnAsOperators() {
    assertTrue(Picture.of(PdwPlan.ofSql("SELECT kind FROM pets")).toDot().contains("scan"));
  }
}
