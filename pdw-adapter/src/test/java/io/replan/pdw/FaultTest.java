package io.replan.pdw;

import static io.replan.Rewrites.feedKeys;
import static io.replan.Rewrites.stage;
import static io.replan.pdw.Plans.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import io.replan.ReplanException;
import io.replan.Rewrites;
import io.replan.Rewrites.Staging;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.mockito.InOrder;

/** Mockito puts faults between the client and a real database. */
class FaultTest {
  private static final PdwPlan PLAN =
      PdwPlan.ofSql(Plans.SALES_BY_REGION)
          .apply(stage("c", Staging.HASH), feedKeys("c", "s"), stage("s", Staging.HASH));

  private interface Fault {
    void before(String sql) throws Exception;
  }

  private final StandIn server = new StandIn(SubmitTest.SHOP);
  private final DataSource source = mock(DataSource.class);
  private final Pdw pdw = Pdw.on(source).with(Product.SYNAPSE);
  private final CountDownLatch cancels = new CountDownLatch(2);
  private Connection connection;
  private Fault fault = sql -> {};
  private int rowsUntilCut = -1;

  FaultTest() throws SQLException {
    when(source.getConnection())
        .thenAnswer(
            call -> {
              Connection real = server.connection();
              connection = mock(Connection.class, delegatesTo(real));
              doAnswer(create -> faulty(real.createStatement())).when(connection).createStatement();
              doReturn(false).when(connection).getAutoCommit();
              return connection;
            });
  }

  private Statement faulty(Statement real) throws SQLException {
    Statement statement = mock(Statement.class, delegatesTo(real));
    doAnswer(
            call -> {
              fault.before(call.getArgument(0));
              return real.execute(call.getArgument(0));
            })
        .when(statement)
        .execute(anyString());
    doAnswer(
            call -> {
              cancels.countDown();
              return null;
            })
        .when(statement)
        .cancel();
    doAnswer(call -> cut(real.getResultSet())).when(statement).getResultSet();
    return statement;
  }

  private ResultSet cut(ResultSet real) throws SQLException {
    ResultSet rows = mock(ResultSet.class, delegatesTo(real));
    doAnswer(
            call -> {
              if (rowsUntilCut-- == 0) {
                throw new SQLException("Connection reset", "08S01");
              }
              return real.next();
            })
        .when(rows)
        .next();
    return rows;
  }

  @AfterEach
  void theConnectionIsReturned() throws SQLException {
    try (server) {
      assertEquals(0, server.borrowed.get());
    }
  }

  private void failOn(String start, SQLException error) {
    fault =
        sql -> {
          if (sql.startsWith(start)) {
            throw error;
          }
        };
  }

  /** Blocks the main statement, and misses the first cancel as a driver may. */
  private void stall(Runnable meanwhile) {
    fault =
        sql -> {
          if (sql.startsWith("SELECT c.region")) {
            meanwhile.run();
            assertTrue(cancels.await(1, TimeUnit.MINUTES));
            throw new SQLException("The query was canceled.", "HY008");
          }
        };
  }

  @Test
  void aFailureAtAnyStatementLeavesNoTempTable() throws SQLException {
    assertEquals(2, pdw.run(PLAN).toList().size());
    int statements = server.log.size() - 2;
    assertEquals(9, statements);
    for (int failing = 0; failing < statements; failing++) {
      AtomicInteger left = new AtomicInteger(failing);
      fault =
          sql -> {
            if (left.getAndDecrement() == 0) {
              throw new SQLException("out of space", "S0001", 1105);
            }
          };
      assertHas(
          assertThrows(QueryFailedException.class, () -> pdw.run(PLAN)),
          "(error 1105): out of space");
      assertEquals(List.of(), server.tempTables());
    }
  }

  @Test
  void worksInAutocommitAndRestoresTheConnection() throws SQLException {
    pdw.run("SELECT 1").close();
    InOrder order = inOrder(connection);
    order.verify(connection).setAutoCommit(true);
    order.verify(connection).createStatement();
    order.verify(connection).setAutoCommit(false);
    order.verify(connection).close();
  }

  @Test
  void aDropThatFailsEndsTheServersSession() throws SQLException {
    fault =
        sql -> {
          if (sql.startsWith("SELECT c.region")) {
            failOn("IF OBJECT_ID", new SQLException("no"));
          }
        };
    assertEquals(2, pdw.run(PLAN).toList().size());
    verify(connection).abort(any());
  }

  @Test
  void cancelStopsTheRunAndCleansUp() throws SQLException {
    stall(pdw::cancel);
    assertHas(assertThrows(QueryFailedException.class, () -> pdw.run(PLAN)), "was cancelled");
    assertEquals(List.of(), server.tempTables());
  }

  @Test
  void aTimeoutStopsTheRunAndCleansUp() throws SQLException {
    stall(() -> {});
    assertThrows(QueryTimeoutException.class, () -> pdw.timeout(Duration.ofMillis(300)).run(PLAN));
    assertEquals(List.of(), server.tempTables());
  }

  @Test
  void aLostConnectionIsNeverAShortResult() {
    rowsUntilCut = 5;
    QueryFailedException failure =
        assertThrows(QueryFailedException.class, () -> pdw.run("SELECT id FROM sales"));
    assertHas(failure, "was lost: Connection reset");
    assertTrue(failure.rowsArrived());
    failOn("SELECT s.name", new SQLException("Connection reset", "08S01"));
    assertHas(
        assertThrows(QueryFailedException.class, () -> pdw.explain("SELECT id FROM sales")),
        "was lost");
  }

  @Test
  void error7320BecomesItsCause() {
    PdwPlan forced =
        PdwPlan.ofSql("SELECT id FROM sales")
            .apply(Rewrites.externalPushdown(Rewrites.Pushdown.FORCE));
    String[][] cases = {
      {"could not produce a query plan because of the hints", "RESOURCE_MANAGER_LOCATION"},
      {"the maximum reject threshold (0 rows) was reached", "REJECT_VALUE"},
      {"LoginException", "refused PolyBase's login"},
      {"call to JobSubmitter_SubmitJob", "pushdown job failed"}
    };
    for (String[] known : cases) {
      failOn("SELECT", new SQLException("Cannot execute the query. " + known[0], "S0110", 7320));
      assertHas(assertThrows(QueryFailedException.class, () -> pdw.run(forced)), known);
    }
  }

  @Test
  void noMessageHoldsAPassword() {
    for (String url :
        List.of(
            "jdbc:none://db;user=me;password=hunter two,2;x=1",
            "jdbc:none://db;Password={hunter;}}two}",
            "jdbc:none://me:hunter@db",
            "db;password=hunter",
            "jdbc:sqlserver://localhost:x;password=hunter")) {
      ReplanException failure =
          assertThrows(ReplanException.class, () -> Pdw.at(url).run("SELECT 1"));
      assertFalse(failure.getMessage().matches("(?s).*(hunter|two).*"), failure::getMessage);
      assertNull(failure.getCause());
    }
    assertEquals(
        "PDW at jdbc:sqlserver://db:17001",
        Pdw.at("jdbc:sqlserver://db:17001;password=hunter", "two").toString());
  }
}
