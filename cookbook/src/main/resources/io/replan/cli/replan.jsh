// Replan's start-up file:
//   jshell --class-path 'lib/*' --feedback replan replan.jsh
import java.io.*;
import java.math.*;
import java.nio.file.*;
import java.time.*;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import io.replan.*;
import io.replan.data.*;
import io.replan.drill.*;
import io.replan.local.*;
import io.replan.model.*;
import io.replan.pdw.*;
import io.replan.tune.*;
import io.replan.view.*;
import org.apache.calcite.rel.rules.CoreRules;
import static io.replan.Rewrites.*;
import static io.replan.Rewrites.BadValues.*;
import static io.replan.Rewrites.Pushdown.*;
import static io.replan.Rewrites.Staging.*;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

// Values print whole and from the left margin, so that trees and tables line up.
/set mode replan -command
/set truncation replan 2000000000
/set prompt replan "%nreplan> " "   ...> "
/set format replan display "{name} ==>%n{value}%n" expression,varinit,varvalue,assignment-added,modified,replaced-ok-primary
/set format replan display "{pre}{name} needs{unresolved}, which is not declared{post}" defined,notdefined-unresolved1,unresolved2
/set format replan display "{pre}{name} does not compile:{post}{errors}" error1,error2
