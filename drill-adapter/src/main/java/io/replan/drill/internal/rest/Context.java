package io.replan.drill.internal.rest;

import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;

/** What the queries of one client share. Tasks on the clock must not block. */
record Context(
    Http http,
    Sessions sessions,
    Server server,
    Slots slots,
    ScheduledExecutorService clock,
    Executor background,
    Patience patience) {}
