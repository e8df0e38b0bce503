package io.replan.view;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.internal.view.Diagram;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.logging.LogType;

/** Uses the page in a real browser. */
class PageTest {
  private static ChromeDriver browser;

  @TempDir private Path folder;

  @BeforeAll
  static void start() {
    browser = Browser.start();
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
  }

  @AfterEach
  void nothingFailedAndNothingWasFetched() {
    assertEquals(List.of(), browser.manage().logs().get(LogType.BROWSER).getAll());
    assertEquals(
        0L, browser.executeScript("return performance.getEntriesByType('resource').length"));
  }

  private void open(Picture picture) {
    Path file = folder.resolve("picture.html");
    picture.save(file);
    browser.get(file.toUri().toString());
  }

  private static List<WebElement> all(String selector) {
    return browser.findElements(By.cssSelector(selector));
  }

  private static WebElement one(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static void assertShows(String text, String selector) {
    String shown = one(selector).getText();
    assertTrue(shown.contains(text), shown);
  }

  private static WebElement node(String title) {
    return all(".node").stream()
        .filter(node -> node.findElement(By.className("title")).getText().endsWith(title))
        .findFirst()
        .orElseThrow();
  }

  private static void assertNoBoxesOverlap() {
    assertEquals(
        false,
        browser.executeScript(
            """
            const boxes = [...document.querySelectorAll('.box')].map(b => b.getBoundingClientRect());
            return boxes.some(a => boxes.some(b =>
                a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom));
            """));
  }

  @Test
  void anAnalysisShowsRowsTimeAndBadEstimates() {
    open(Picture.of(Samples.analysis()));
    assertTrue(node("orders").getRect().x < node("lineitem").getRect().x);
    List<Double> widths =
        all(".edge").stream().map(e -> Double.valueOf(e.getDomAttribute("stroke-width"))).toList();
    assertEquals(3, widths.stream().distinct().count());
    assertNotEquals(
        one(".node:not(.flagged) .box").getDomAttribute("fill"),
        one(".flagged .box").getDomAttribute("fill"));
    assertEquals(
        3, all(".groups rect").stream().map(r -> r.getDomAttribute("fill")).distinct().count());
    assertEquals(1, all(".flagged").size());
    assertShows("160x too low", ".flagged");
    node("hash join").click();
    assertShows("3.0 MB", "#details");
    assertShows("Try buildOn(\"orders\")", "#details");
  }

  @Test
  void aPairMarksItsChangesAndOffersTheRecipe() {
    open(Picture.of(Samples.before(), Samples.after()));
    assertShows("hash join", ".pane:first-child .node.removed");
    assertShows("hash join", ".pane:last-child .node.added");
    assertEquals(2, all(".node.added, .node.removed").size());
    one(".copy").click();
    browser.manage().timeouts().implicitlyWait(Duration.ofSeconds(10));
    browser.findElement(By.xpath("//button[text()='Copied']"));
    browser.manage().timeouts().implicitlyWait(Duration.ZERO);
    assertEquals(Samples.RECIPE.toString(), one("#overview pre").getText());
  }

  @Test
  void aLargePlanFoldsZoomsAndIsSearched() {
    open(Picture.of(Samples.large()));
    assertEquals(128, all(".node").size());
    one("#plumbing").click();
    assertEquals(255, all(".node").size());
    assertNoBoxesOverlap();
    one("#search").sendKeys("T100", Keys.ENTER);
    assertShows("1 of 1", "#matches");
    assertShows("t100", "#details");
    int width = one(".selected .box").getRect().width;
    assertTrue(width > 150);
    one("#zoom-in").click();
    assertTrue(one(".selected .box").getRect().width > width);
  }

  @Test
  void aTuningChartsEveryTrial() {
    open(Picture.of(Samples.tuning()));
    assertShows("4.00x", "h1");
    assertEquals(4, all(".trial").size());
    assertEquals(4, all("tbody tr").size());
    all(".trial").get(3).click();
    assertShows("no table x", "#details");
  }

  @Test
  void aStepWithTwoReadersLiesBeneathBothAndShowsItsReason() {
    var steps = new Diagram("Steps");
    steps.node("1", "shuffle").remark("the join needs the key");
    steps.node("2", "broadcast").input("1");
    steps.node("3", "return").input("1").input("2");
    steps.node("4", "apart");
    open(Picture.of(steps));
    assertEquals(3, all(".edge").size());
    assertTrue(node("shuffle").getRect().y > node("broadcast").getRect().y);
    assertTrue(node("shuffle").getText().contains("the join needs the key"));
    assertNoBoxesOverlap();
  }

  @Test
  void markupInNamesAndSqlStaysText() {
    open(Picture.of(Samples.tuning(), Samples.awkward(), Samples.awkward()));
    one(".node").click();
    all(".link").get(1).click();
    assertShows(Samples.MARKUP, "#details h2");
    assertShows("select '" + Samples.MARKUP, "#overview");
    assertTrue(all("img").isEmpty());
    assertFalse(browser.getTitle().equals("ran"));
  }
}
