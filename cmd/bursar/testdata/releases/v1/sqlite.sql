BEGIN;
CREATE TABLE bursar_migrations (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
CREATE TABLE river_leader (
    elected_at timestamp NOT NULL,
    expires_at timestamp NOT NULL,
    leader_id text NOT NULL,
    name text PRIMARY KEY NOT NULL DEFAULT 'default' CHECK (name = 'default'),
    CONSTRAINT name_length CHECK (length(name) > 0 AND length(name) < 128),
    CONSTRAINT leader_id_length CHECK (length(leader_id) > 0 AND length(leader_id) < 128)
);
CREATE TABLE river_migration (
    line text NOT NULL,
    version integer NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT line_length CHECK (length(line) > 0 AND length(line) < 128),
    CONSTRAINT version_gte_1 CHECK (version >= 1),
    PRIMARY KEY (line, version)
);
CREATE TABLE river_notification (
    id integer PRIMARY KEY AUTOINCREMENT,
    created_at timestamp NOT NULL DEFAULT (datetime('now', 'subsec')),
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (length(topic) > 0 AND length(topic) < 128)
);
CREATE INDEX river_notification_created_at_idx ON river_notification (created_at);
CREATE INDEX river_notification_topic_id_idx ON river_notification (topic, id);
CREATE TABLE river_queue (
    name text PRIMARY KEY NOT NULL,
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    paused_at timestamp,
    updated_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE TABLE river_job (
    id integer PRIMARY KEY AUTOINCREMENT,
    args blob NOT NULL DEFAULT (jsonb('{}')),
    attempt integer NOT NULL DEFAULT 0,
    attempted_at timestamp,
    attempted_by blob, -- json
    created_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    errors blob, -- json
    finalized_at timestamp,
    kind text NOT NULL,
    max_attempts integer NOT NULL DEFAULT 25,
    metadata blob NOT NULL DEFAULT (jsonb('{}')),
    priority integer NOT NULL DEFAULT 1,
    queue text NOT NULL DEFAULT 'default',
    state text NOT NULL DEFAULT 'available',
    scheduled_at timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP,
    tags blob NOT NULL DEFAULT (jsonb('[]')),
    unique_key blob,
    unique_states integer,
    CONSTRAINT finalized_or_finalized_at_null CHECK (
        (finalized_at IS NULL AND state NOT IN ('cancelled', 'completed', 'discarded')) OR
        (finalized_at IS NOT NULL AND state IN ('cancelled', 'completed', 'discarded'))
    ),
    CONSTRAINT priority_in_range CHECK (priority >= 1 AND priority <= 4),
    CONSTRAINT queue_length CHECK (length(queue) > 0 AND length(queue) < 128),
    CONSTRAINT kind_length CHECK (length(kind) > 0 AND length(kind) < 128),
    CONSTRAINT state_valid CHECK (state IN ('available', 'cancelled', 'completed', 'discarded', 'pending', 'retryable', 'running', 'scheduled'))
);
CREATE INDEX river_job_kind ON river_job (kind);
CREATE INDEX river_job_state_and_finalized_at_index ON river_job (state, finalized_at) WHERE finalized_at IS NOT NULL;
CREATE INDEX river_job_prioritized_fetching_index ON river_job (state, queue, priority, scheduled_at, id);
CREATE UNIQUE INDEX river_job_unique_idx ON river_job (unique_key)
    WHERE unique_key IS NOT NULL
        AND unique_states IS NOT NULL
        AND CASE state
            WHEN 'available' THEN unique_states & (1 << 0)
            WHEN 'cancelled' THEN unique_states & (1 << 1)
            WHEN 'completed' THEN unique_states & (1 << 2)
            WHEN 'discarded' THEN unique_states & (1 << 3)
            WHEN 'pending'   THEN unique_states & (1 << 4)
            WHEN 'retryable' THEN unique_states & (1 << 5)
            WHEN 'running'   THEN unique_states & (1 << 6)
            WHEN 'scheduled' THEN unique_states & (1 << 7)
            ELSE 0
        END >= 1;
CREATE TABLE jobs (
    id                    TEXT PRIMARY KEY,
    agent                 TEXT NOT NULL,
    kind                  TEXT NOT NULL,
    account               TEXT NOT NULL,
    key_id                TEXT NOT NULL,
    session               TEXT NOT NULL,
    created_at            BIGINT NOT NULL,
    parent                TEXT NOT NULL,
    root                  TEXT NOT NULL,
    host                  TEXT NOT NULL,
    depth                 BIGINT NOT NULL,
    delegated             BOOLEAN NOT NULL,
    attended              BOOLEAN NOT NULL,

    status                TEXT NOT NULL,
    reason                TEXT NOT NULL,
    message               TEXT NOT NULL,
    rules                 TEXT NOT NULL,
    due_at                BIGINT NOT NULL,
    ended_at              BIGINT NOT NULL,
    gate                  TEXT NOT NULL,
    queued_at             BIGINT NOT NULL,
    closed                BOOLEAN NOT NULL,
    owner                 TEXT NOT NULL,
    epoch                 BIGINT NOT NULL,
    ticket                BIGINT NOT NULL,
    process_id            TEXT NOT NULL,
    rescues               BIGINT NOT NULL,
    answer                TEXT NOT NULL,

    below_jobs            BIGINT NOT NULL,
    below_steps           BIGINT NOT NULL,
    below_tokens          BIGINT NOT NULL,
    below_cost            BIGINT NOT NULL,
    below_reserved_calls  BIGINT NOT NULL,
    below_reserved_tokens BIGINT NOT NULL,
    below_reserved_cost   BIGINT NOT NULL,
    pace                  BIGINT NOT NULL,
    pending_children      BIGINT NOT NULL,
    working_children      BIGINT NOT NULL,
    parked_children       BIGINT NOT NULL,
    awaited               BIGINT NOT NULL,
    slots                 BIGINT NOT NULL,
    holds                 BIGINT NOT NULL,
    waited                BIGINT NOT NULL,
    waiting_since         BIGINT NOT NULL,

    steps                 BIGINT NOT NULL,
    input_tokens          BIGINT NOT NULL,
    cache_read_tokens     BIGINT NOT NULL,
    cache_write_tokens    BIGINT NOT NULL,
    output_tokens         BIGINT NOT NULL,
    cost                  BIGINT NOT NULL,
    estimated_steps       BIGINT NOT NULL,
    unpriced_steps        BIGINT NOT NULL,
    reserved_calls        BIGINT NOT NULL,
    reserved_input        BIGINT NOT NULL,
    reserved_output       BIGINT NOT NULL,
    reserved_cost         BIGINT NOT NULL,
    active_before         BIGINT NOT NULL,
    active                BIGINT NOT NULL,
    active_since          BIGINT NOT NULL,
    seen_at               BIGINT NOT NULL,
    admitted              BOOLEAN NOT NULL,
    place                 BOOLEAN NOT NULL,
    slot                  BOOLEAN NOT NULL,
    resting               BOOLEAN NOT NULL,
    asking                BOOLEAN NOT NULL,
    marks                 BIGINT NOT NULL,
    last_input            BIGINT NOT NULL,
    last_output           BIGINT NOT NULL,
    last_cost             BIGINT NOT NULL,
    last_call             BIGINT NOT NULL,
    last_step             BIGINT NOT NULL,
    last_event            BIGINT NOT NULL,
    version               BIGINT NOT NULL
);
CREATE INDEX jobs_by_age ON jobs (created_at, id);
CREATE INDEX jobs_by_agent ON jobs (agent, created_at, id);
CREATE INDEX jobs_by_account ON jobs (account, created_at, id) WHERE account <> '';
CREATE INDEX jobs_by_status ON jobs (status, created_at, id) WHERE status <> 'completed';
CREATE INDEX jobs_due ON jobs (due_at) WHERE due_at > 0;
CREATE INDEX jobs_by_session ON jobs (session, created_at) WHERE session <> '';
CREATE INDEX jobs_by_process ON jobs (process_id) WHERE process_id <> '';
CREATE INDEX jobs_by_parent ON jobs (parent, created_at) WHERE parent <> '';
CREATE INDEX jobs_by_root ON jobs (root) WHERE root <> '';
CREATE INDEX jobs_by_gate ON jobs (gate, queued_at) WHERE gate <> '';
CREATE INDEX jobs_queued_by_host ON jobs (host, queued_at) WHERE gate <> '' AND host <> '';
CREATE INDEX children_by_gate ON jobs (gate, queued_at) WHERE gate <> '' AND parent <> '';
CREATE TABLE reservations (
    job_id        TEXT NOT NULL,
    call_no       BIGINT NOT NULL,
    started_at    BIGINT NOT NULL,
    key_id        TEXT NOT NULL,
    provider      TEXT NOT NULL,
    protocol      TEXT NOT NULL,
    model         TEXT NOT NULL,
    process_id    TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    cost          BIGINT NOT NULL,
    unpriced      BOOLEAN NOT NULL,
    uncounted     BOOLEAN NOT NULL,
    PRIMARY KEY (job_id, call_no)
) WITHOUT ROWID;
CREATE TABLE backgrounds (
    job_id        TEXT NOT NULL,
    call_no       BIGINT NOT NULL,
    started_at    BIGINT NOT NULL,
    key_id        TEXT NOT NULL,
    provider      TEXT NOT NULL,
    protocol      TEXT NOT NULL,
    model         TEXT NOT NULL,
    process_id    TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    cost          BIGINT NOT NULL,
    unpriced      BOOLEAN NOT NULL,
    uncounted     BOOLEAN NOT NULL,
    response_id   TEXT NOT NULL,
    request_id    TEXT NOT NULL,
    tier          TEXT NOT NULL,
    request_bytes BIGINT NOT NULL,
    PRIMARY KEY (job_id, call_no)
);
CREATE INDEX backgrounds_by_response ON backgrounds (response_id);
CREATE TABLE steps (
    job_id             TEXT NOT NULL,
    call_no            BIGINT NOT NULL,
    started_at         BIGINT NOT NULL,
    key_id             TEXT NOT NULL,
    provider           TEXT NOT NULL,
    protocol           TEXT NOT NULL,
    model              TEXT NOT NULL,
    step_no            BIGINT NOT NULL,
    settled_at         BIGINT NOT NULL,
    account            TEXT NOT NULL,
    request_id         TEXT NOT NULL,
    input_tokens       BIGINT NOT NULL,
    cache_read_tokens  BIGINT NOT NULL,
    cache_write_tokens BIGINT NOT NULL,
    output_tokens      BIGINT NOT NULL,
    cost               BIGINT NOT NULL,
    reserved_cost      BIGINT NOT NULL,
    basis              TEXT NOT NULL,
    estimated          BOOLEAN NOT NULL,
    unpriced           BOOLEAN NOT NULL,
    uncounted          BOOLEAN NOT NULL,
    tier               TEXT NOT NULL,
    bill               TEXT NOT NULL,
    PRIMARY KEY (job_id, step_no)
);
CREATE INDEX steps_by_age ON steps (settled_at);
CREATE TABLE events (
    job_id   TEXT NOT NULL,
    event_no BIGINT NOT NULL,
    at       BIGINT NOT NULL,
    kind     TEXT NOT NULL,
    reason   TEXT NOT NULL,
    message  TEXT NOT NULL,
    actor    TEXT NOT NULL,
    detail   TEXT NOT NULL,
    PRIMARY KEY (job_id, event_no)
);
CREATE TABLE holds (
    id         TEXT PRIMARY KEY,
    job_id     TEXT NOT NULL,
    kind       TEXT NOT NULL,
    account    TEXT NOT NULL,
    blocks     TEXT NOT NULL,
    subject    TEXT NOT NULL,
    grounds    TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    closed_at  BIGINT NOT NULL,
    closed_by  TEXT NOT NULL,
    answer     TEXT NOT NULL
);
CREATE INDEX holds_open_by_job ON holds (job_id) WHERE closed_at = 0;
CREATE INDEX holds_open_by_account ON holds (account) WHERE closed_at = 0 AND account <> '';
CREATE INDEX holds_open_by_age ON holds (created_at, id) WHERE closed_at = 0;
CREATE TABLE access_keys (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    role       TEXT NOT NULL,
    agents     TEXT NOT NULL,
    account    TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL
);
CREATE TABLE sign_ins (
    hash       TEXT PRIMARY KEY,
    key_id     TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE TABLE job_secrets (
    hash   TEXT PRIMARY KEY,
    job_id TEXT NOT NULL,
    key_id TEXT NOT NULL
);
CREATE INDEX job_secrets_by_job ON job_secrets (job_id);
CREATE TABLE processes (
    id           TEXT PRIMARY KEY,
    beat_at      BIGINT NOT NULL,
    steady_since BIGINT NOT NULL,
    gone         BOOLEAN NOT NULL,
    name         TEXT NOT NULL,
    config       TEXT NOT NULL
);
CREATE TABLE settings (
    name    TEXT PRIMARY KEY,
    version BIGINT NOT NULL,
    source  TEXT NOT NULL,
    set_at  BIGINT NOT NULL,
    value   TEXT NOT NULL
);
CREATE TABLE runs (
    job_id   TEXT PRIMARY KEY,
    previous TEXT NOT NULL,
    config   TEXT NOT NULL,
    protocol TEXT NOT NULL,
    head     TEXT NOT NULL,
    trace    TEXT NOT NULL,
    team     TEXT NOT NULL,
    input    TEXT NOT NULL
);
CREATE TABLE turns (
    job_id        TEXT NOT NULL,
    turn_no       BIGINT NOT NULL,
    step_no       BIGINT NOT NULL,
    summary       BOOLEAN NOT NULL,
    answer_only   BOOLEAN NOT NULL,
    note          TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    response      BLOB NOT NULL,
    PRIMARY KEY (job_id, turn_no)
);
CREATE TABLE tool_calls (
    job_id          TEXT NOT NULL,
    turn_no         BIGINT NOT NULL,
    call_no         BIGINT NOT NULL,
    tool            TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    state           TEXT NOT NULL,
    attempts        BIGINT NOT NULL,
    cost            BIGINT NOT NULL,
    charged_at      BIGINT NOT NULL,
    changed_at      BIGINT NOT NULL,
    result          TEXT NOT NULL,
    cut             BOOLEAN NOT NULL,
    PRIMARY KEY (job_id, turn_no, call_no)
);
CREATE INDEX fees_by_age ON tool_calls (charged_at) WHERE cost <> 0;
CREATE TABLE whole_results (
    job_id  TEXT NOT NULL,
    turn_no BIGINT NOT NULL,
    call_no BIGINT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (job_id, turn_no, call_no)
);
CREATE TABLE adjustments (
    job_id        TEXT NOT NULL,
    step_no       BIGINT NOT NULL,
    adjustment_no BIGINT NOT NULL,
    at            BIGINT NOT NULL,
    cost          BIGINT NOT NULL,
    actor         TEXT NOT NULL,
    note          TEXT NOT NULL,
    PRIMARY KEY (job_id, step_no, adjustment_no)
);
CREATE TABLE funds (
    name           TEXT PRIMARY KEY,
    terms          TEXT NOT NULL,
    due_at         BIGINT NOT NULL,
    cost           BIGINT NOT NULL,
    minute         BIGINT NOT NULL,
    revised        BIGINT NOT NULL,
    reserved_calls BIGINT NOT NULL,
    reserved_cost  BIGINT NOT NULL,
    places         BIGINT NOT NULL,
    endings        BIGINT NOT NULL
);
CREATE INDEX funds_due ON funds (due_at) WHERE due_at > 0;
CREATE TABLE openings (
    fund   TEXT NOT NULL,
    minute BIGINT NOT NULL,
    cost   BIGINT NOT NULL,
    PRIMARY KEY (fund, minute)
) WITHOUT ROWID;
CREATE TABLE tallies (
    dimension         TEXT NOT NULL,
    day               BIGINT NOT NULL,
    name              TEXT NOT NULL,
    steps             BIGINT NOT NULL,
    input_tokens      BIGINT NOT NULL,
    cache_read_tokens BIGINT NOT NULL,
    output_tokens     BIGINT NOT NULL,
    cost              BIGINT NOT NULL,
    estimated_steps   BIGINT NOT NULL,
    unpriced_steps    BIGINT NOT NULL,
    PRIMARY KEY (dimension, day, name)
) WITHOUT ROWID;
CREATE TABLE outcomes (
    agent             TEXT NOT NULL,
    started_at        BIGINT NOT NULL,
    job_id            TEXT NOT NULL,
    steps             BIGINT NOT NULL,
    input_tokens      BIGINT NOT NULL,
    cache_read_tokens BIGINT NOT NULL,
    output_tokens     BIGINT NOT NULL,
    cost              BIGINT NOT NULL,
    active            BIGINT NOT NULL,
    stopped           TEXT NOT NULL,
    looped            BOOLEAN NOT NULL,
    PRIMARY KEY (agent, started_at, job_id)
) WITHOUT ROWID;
CREATE TABLE alarms (
    alarm_no BIGINT PRIMARY KEY,
    at       BIGINT NOT NULL,
    kind     TEXT NOT NULL,
    reason   TEXT NOT NULL,
    agent    TEXT NOT NULL,
    message  TEXT NOT NULL,
    once     TEXT NOT NULL
);
CREATE UNIQUE INDEX alarms_once ON alarms (once);
CREATE TABLE commits (
    writer TEXT PRIMARY KEY,
    number BIGINT NOT NULL,
    at     BIGINT NOT NULL
);
CREATE TABLE outbox (
    id         TEXT PRIMARY KEY,
    receiver   TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    attempts   BIGINT NOT NULL,
    job_id     TEXT NOT NULL,
    message    TEXT NOT NULL,
    notice     TEXT NOT NULL
);
CREATE INDEX outbox_due ON outbox (receiver, due_at);
CREATE INDEX outbox_by_age ON outbox (receiver, created_at);
CREATE INDEX outbox_by_job ON outbox (job_id);
CREATE TABLE receivers (
    name         TEXT PRIMARY KEY,
    server       TEXT NOT NULL,
    sender       TEXT NOT NULL,
    leased_until BIGINT NOT NULL,
    retry_at     BIGINT NOT NULL,
    failures     BIGINT NOT NULL,
    fault        TEXT NOT NULL
);
CREATE TABLE bursts (
    topic   TEXT PRIMARY KEY,
    ends_at BIGINT NOT NULL,
    notices BIGINT NOT NULL
);
CREATE TABLE idle_texts (
    job_id TEXT PRIMARY KEY,
    since  BIGINT NOT NULL
);
CREATE INDEX idle_texts_by_age ON idle_texts (since);
CREATE INDEX holds_closed_by_job ON holds (job_id) WHERE closed_at > 0;
INSERT INTO bursar_migrations VALUES (1,0,1,'2026-12-26 10:52:07');
INSERT INTO bursar_migrations VALUES (2,1,1,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',1,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',2,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',3,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',4,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',5,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',6,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',7,'2026-12-26 10:52:07');
INSERT INTO river_migration VALUES ('main',8,'2026-12-26 10:52:07');
INSERT INTO river_notification VALUES (1,'2026-12-26 10:52:08.020','{"queue": "process-7qsfod5arw"}','river_insert');
INSERT INTO river_notification VALUES (2,'2026-12-26 10:52:08.373','{"queue": "process-eubhiqyh3c"}','river_insert');
INSERT INTO river_notification VALUES (3,'2026-12-26 10:52:08.722','{"queue": "process-cz2inq5cg5"}','river_insert');
INSERT INTO river_notification VALUES (4,'2026-12-26 10:52:09.040','{"queue": "process-schk5uz5rl"}','river_insert');
INSERT INTO river_notification VALUES (5,'2026-12-26 10:52:09.361','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (6,'2026-12-26 10:52:09.549','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (7,'2026-12-26 10:52:09.665','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (8,'2026-12-26 10:52:11.875','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (9,'2026-12-26 10:52:12.103','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (10,'2026-12-26 10:52:12.348','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (11,'2026-12-26 10:52:12.495','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (12,'2026-12-26 10:52:12.638','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (13,'2026-12-26 10:52:13.226','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (14,'2026-12-26 10:52:13.390','{"queue": "process-lcdz3wg2z6"}','river_insert');
INSERT INTO river_queue VALUES ('process-nvby7krr5a','2026-12-26 10:52:07.888',X'0C',NULL,'2026-12-26 10:52:07.888');
INSERT INTO river_queue VALUES ('process-7qsfod5arw','2026-12-26 10:52:08.013',X'0C',NULL,'2026-12-26 10:52:08.013');
INSERT INTO river_queue VALUES ('process-eubhiqyh3c','2026-12-26 10:52:08.356',X'0C',NULL,'2026-12-26 10:52:08.356');
INSERT INTO river_queue VALUES ('process-cz2inq5cg5','2026-12-26 10:52:08.716',X'0C',NULL,'2026-12-26 10:52:08.716');
INSERT INTO river_queue VALUES ('process-schk5uz5rl','2026-12-26 10:52:09.028',X'0C',NULL,'2026-12-26 10:52:09.028');
INSERT INTO river_queue VALUES ('server','2026-12-26 10:52:09.340',X'0C',NULL,'2026-12-26 10:52:09.340');
INSERT INTO river_queue VALUES ('process-lcdz3wg2z6','2026-12-26 10:52:13.364',X'0C',NULL,'2026-12-26 10:52:13.364');
INSERT INTO river_job VALUES (15,X'CC13376A6F62677175657565645765706F63681331',0,NULL,NULL,'2026-12-26 10:52:13.218',NULL,NULL,'bursar_advance',1,X'CC26C71272697665723A756E697175655F6E6F6E6365C71063316361646332613661636239306535',1,'server','available','2026-12-26 10:52:13.218',X'0B',NULL,NULL);
INSERT INTO river_job VALUES (16,X'CC1B376A6F62C70D6C6F63616C2D637261736865645765706F63681331',1,'2026-12-26 10:52:13.480',NULL,'2026-12-26 10:52:13.384',NULL,NULL,'bursar_advance',1,X'CC26C71272697665723A756E697175655F6E6F6E6365C71064376135383065356463316230396564',1,'process-lcdz3wg2z6','running','2026-12-26 10:52:13.384',X'0B',NULL,NULL);
INSERT INTO jobs VALUES ('exec-epnjwzlfw3','default','exec','','','',1798282327897177611,'','','',0,0,0,'completed','','','{"limits":{"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',0,1798282327925298424,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,28120813,0,1798282327897177611,1,0,0,0,0,0,0,0,0,0,0,0,2);
INSERT INTO jobs VALUES ('session','plain','run','','','s',1798282328017849905,'','','',0,0,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798282328218478167,'',0,0,'process-7qsfod5arw',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,93272450,0,1798282328218478167,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('past','forecast','run','','','',1798282328364849013,'','','',0,0,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1,"forecast_min_runs":1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798282328550892029,'',0,0,'process-eubhiqyh3c',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,78561339,0,1798282328550892029,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('local-forecast','forecast','run','','','',1798282328719329125,'','','',0,0,1,'waiting','forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that. Raise it: bursar raise local-forecast --max-cost 0.60','{"limits":{"max_steps":50,"max_cost_usd":"0.3","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1,"forecast_min_runs":1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'process-cz2inq5cg5',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282328840811566,0,0,0,0,0,0,0,0,0,0,0,0,0,14605269,0,1798282328840811566,1,0,0,0,1,4,0,0,0,0,0,1,4);
INSERT INTO jobs VALUES ('local-cost','cost','run','','','',1798282329036698602,'','','',0,0,1,'waiting','max_cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20. Raise it: bursar raise local-cost --max-cost 0.41','{"limits":{"max_steps":50,"max_cost_usd":"0.2","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'process-schk5uz5rl',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282329118834485,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,60390415,0,1798282329118834485,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('tokens','tokens','run','','key-gah5icmjdm','',1798282329358166734,'','','',0,0,1,'waiting','max_tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000. Raise it: bursar raise tokens --max-tokens 6000','{"limits":{"max_steps":50,"max_tokens":3000,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282329520253397,2,1000,0,0,2000,202000000,0,0,0,0,0,0,0,64530700,0,1798282329520253397,1,0,0,0,1,0,500,1000,101000000,2,2,7,11);
INSERT INTO jobs VALUES ('input','input','run','','key-gah5icmjdm','',1798282329548947826,'','','',0,0,1,'waiting','max_input_tokens','job input is waiting: it has spent 1,000 of max_input_tokens 1,000. Raise it: bursar raise input --max-input-tokens 2000','{"limits":{"max_steps":50,"max_input_tokens":1000,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282329631168672,2,1000,0,0,2000,202000000,0,0,0,0,0,0,0,76330566,0,1798282329631168672,1,0,0,0,1,0,500,1000,101000000,2,2,7,11);
INSERT INTO jobs VALUES ('timeout','timeout','run','','key-gah5icmjdm','',1798282329664334179,'','','',0,0,1,'waiting','timeout','job timeout is waiting: it has been active for 2s of timeout 2s. Raise it: bursar raise timeout --timeout 4s','{"limits":{"max_steps":50,"timeout":2,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282331799030192,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,2034394048,0,1798282331799030192,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('tree','tree','run','','key-gah5icmjdm','',1798282331873929397,'','','',0,0,1,'waiting','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','{"limits":{"max_steps":50,"max_cost_usd":"0.6","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":1}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',2,5,7500,503000000,0,0,0,3,0,0,1,1,0,1,0,1798282332132543492,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,124824284,0,1798282331936399126,1,0,0,0,0,0,500,1000,100000000,1,1,4,26);
INSERT INTO jobs VALUES ('run-wk2yiy5uq3','plain','run','','key-gah5icmjdm','',1798282331927860070,'tree','tree','',1,1,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798282332095366121,'',0,0,'server',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,91273553,0,1798282332095366121,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('run-r6phsp6kxv','plain','run','','key-gah5icmjdm','',1798282331933529626,'tree','tree','',1,1,1,'waiting','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,0,0,1798282332132543492,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,12866592,0,1798282332132543492,1,0,0,0,0,0,500,1000,100000000,1,1,3,9);
INSERT INTO jobs VALUES ('loop','plain','run','','key-gah5icmjdm','',1798282332150091738,'','','',0,0,1,'waiting','loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new. Answer it with continue or stop: bursar answer hold-uj34tyq2qr continue','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282332316891600,3,1500,0,0,3000,303000000,0,0,0,0,0,0,0,97795862,0,1798282332316891600,1,0,0,0,0,8,500,1000,101000000,3,3,11,15);
INSERT INTO jobs VALUES ('approval','plain','run','','key-gah5icmjdm','',1798282332342753286,'','','',0,0,1,'waiting','approval','job approval is waiting: it wants to call send with {"step":1}. Answer it with approve or decline or stop: bursar answer hold-orkvr452i5 approve','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282332455327365,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,32601417,0,1798282332455327365,1,0,0,0,0,0,500,1000,100000000,2,2,5,9);
INSERT INTO jobs VALUES ('unknown','plain','run','','key-gah5icmjdm','',1798282332487851344,'','','',0,0,1,'waiting','unknown_outcome','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key 6k6uox724i7ovo3dkktk7azbva). Answer it with happened or retry or stop: bursar answer hold-npcs6ixuvo happened','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282332601849420,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,68560939,0,1798282332601849420,1,0,0,0,0,0,500,1000,100000000,2,2,6,10);
INSERT INTO jobs VALUES ('account','plain','run','acme','key-gah5icmjdm','',1798282332630277572,'','','',0,0,1,'waiting','account.monthly','job account is waiting: its account has spent $0.201 of account.monthly $0.20. Raise it: bursar accounts raise acme --monthly 0.41','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282332788287660,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,47932016,0,1798282332788287660,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('gateway','caller','gateway','roomy','key-gsi25rzfun','',1798282332818442734,'','','',0,0,0,'waiting','max_cost','job gateway is waiting: it has spent $0.10 of max_cost $0.10. Raise it: bursar raise gateway --max-cost 0.20','{"limits":{"max_steps":50,"max_cost_usd":"0.1","tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1},"fleet":{"daily_usd":"0.1"}}',0,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798282332831408611,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,12965877,0,1798282332831408611,1,0,0,0,1,0,500,1000,100000000,1,1,1,3);
INSERT INTO jobs VALUES ('adjusted','default','gateway','','key-gah5icmjdm','',1798282332846025775,'','','',0,0,0,'completed','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',0,1798282332859031019,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,500,0,0,1000,31000000,0,1,0,0,0,0,0,13005244,0,1798282332854247199,1,0,0,0,0,0,500,1000,0,1,1,2,4);
INSERT INTO jobs VALUES ('background','default','gateway','','key-gah5icmjdm','',1798282332945680986,'','','',0,0,0,'running','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',1798285932945680986,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,2117,1000,100000000,0,0,1798282332960224849,1798282332960224849,1,1,0,0,0,0,0,0,0,1,0,1,3);
INSERT INTO jobs VALUES ('queued','plain','run','','key-gah5icmjdm','',1798282333217035411,'','','',0,0,1,'queued','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',1798282348217035411,0,'',1798282333217035411,0,'server',1,15,'',0,'',0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1798282333217035411,0,1,0,0,0,0,0,0,0,0,0,0,1);
INSERT INTO jobs VALUES ('local-crashed','plain','run','','','',1798282333382996761,'','','',0,0,1,'running','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',1798282333382996761,0,'process-lcdz3wg2z6',1,16,'process-lcdz3wg2z6',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,1,500,0,0,1000,101000000,0,0,1,1228,4000,400000000,0,0,1798282333482414839,1798282333531284275,1,1,0,0,0,0,500,1000,101000000,2,1,3,7);
INSERT INTO jobs VALUES ('lost','default','gateway','','key-gah5icmjdm','',1798282333567514665,'','','',0,0,0,'running','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',1798285933567514665,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,2125,1000,100000000,0,0,1798282333567514665,1798282333567514665,1,1,0,0,0,0,0,0,0,1,0,0,1);
INSERT INTO reservations VALUES ('background',1,1798282332960224849,'key-gah5icmjdm','openai','openai-responses','m','',2117,1000,100000000,0,0);
INSERT INTO reservations VALUES ('local-crashed',2,1798282333531284275,'','local','openai-chat','m','process-lcdz3wg2z6',1228,4000,400000000,0,0);
INSERT INTO reservations VALUES ('lost',1,1798282333567514665,'key-gah5icmjdm','openai','openai-chat','m','process-q252wt3j35',2125,1000,100000000,0,0);
INSERT INTO backgrounds VALUES ('background',1,1798282332960224849,'key-gah5icmjdm','openai','openai-responses','m','process-kulpsgdzoo',2117,1000,100000000,0,0,'resp_34','sim-34','',69);
INSERT INTO steps VALUES ('session',1,1798282328133876348,'','local','openai-chat','m',1,1798282328139182405,'','sim-1',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',2,1798282328159258682,'','local','openai-chat','m',2,1798282328162508385,'','sim-2',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',3,1798282328183793031,'','local','openai-chat','m',3,1798282328187482706,'','sim-3',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',4,1798282328209291304,'','local','openai-chat','m',4,1798282328216393776,'','sim-4',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',1,1798282328477153762,'','local','openai-chat','m',1,1798282328484449544,'','sim-5',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',2,1798282328502444368,'','local','openai-chat','m',2,1798282328504405425,'','sim-6',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',3,1798282328521196000,'','local','openai-chat','m',3,1798282328530327570,'','sim-7',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',4,1798282328546864150,'','local','openai-chat','m',4,1798282328549721127,'','sim-8',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('local-cost',1,1798282329078749066,'','anthropic','anthropic','m',1,1798282329092635119,'','sim-9',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('local-cost',2,1798282329110949150,'','anthropic','anthropic','m',2,1798282329116562184,'','sim-10',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tokens',1,1798282329464351986,'key-gah5icmjdm','google','gemini','m',1,1798282329468295602,'','sim-11',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tokens',2,1798282329500322324,'key-gah5icmjdm','google','gemini','m',2,1798282329503703653,'','sim-12',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('input',1,1798282329560716352,'key-gah5icmjdm','openai','openai-responses','m',1,1798282329567499099,'','sim-13',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('input',2,1798282329592210669,'key-gah5icmjdm','openai','openai-responses','m',2,1798282329594692581,'','sim-14',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('timeout',1,1798282329771132669,'key-gah5icmjdm','local','openai-chat','m',1,1798282329774190287,'','sim-15',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('timeout',2,1798282329792831110,'key-gah5icmjdm','local','openai-chat','m',2,1798282331796106980,'','sim-16',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tree',1,1798282331923261908,'key-gah5icmjdm','local','openai-chat','m',1,1798282331925580743,'','sim-17',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-wk2yiy5uq3',1,1798282332018960250,'key-gah5icmjdm','local','openai-chat','m',1,1798282332022288430,'','sim-18',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-wk2yiy5uq3',2,1798282332038226433,'key-gah5icmjdm','local','openai-chat','m',2,1798282332041790505,'','sim-19',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-wk2yiy5uq3',3,1798282332061989221,'key-gah5icmjdm','local','openai-chat','m',3,1798282332064196267,'','sim-20',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-wk2yiy5uq3',4,1798282332091101209,'key-gah5icmjdm','local','openai-chat','m',4,1798282332093067481,'','sim-21',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-r6phsp6kxv',1,1798282332125383728,'key-gah5icmjdm','local','openai-chat','m',1,1798282332127479151,'','sim-22',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',1,1798282332225033716,'key-gah5icmjdm','local','openai-chat','m',1,1798282332230874463,'','sim-23',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',2,1798282332254346713,'key-gah5icmjdm','local','openai-chat','m',2,1798282332259590807,'','sim-24',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',3,1798282332281221459,'key-gah5icmjdm','local','openai-chat','m',3,1798282332284442782,'','sim-25',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('approval',1,1798282332430859032,'key-gah5icmjdm','local','openai-chat','m',1,1798282332433789747,'','sim-26',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('approval',2,1798282332451031126,'key-gah5icmjdm','local','openai-chat','m',2,1798282332454180139,'','sim-27',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('unknown',1,1798282332541414591,'key-gah5icmjdm','local','openai-chat','m',1,1798282332547140239,'','sim-28',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('unknown',2,1798282332582070665,'key-gah5icmjdm','local','openai-chat','m',2,1798282332589358634,'','sim-29',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('account',1,1798282332748644719,'key-gah5icmjdm','local','openai-chat','m',1,1798282332752977271,'acme','sim-30',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('account',2,1798282332776613685,'key-gah5icmjdm','local','openai-chat','m',2,1798282332781759714,'acme','sim-31',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('gateway',1,1798282332818442734,'key-gsi25rzfun','openai','openai-chat','m',1,1798282332824038716,'roomy','sim-32',500,0,0,1000,100000000,100000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('adjusted',1,1798282332846025775,'key-gah5icmjdm','openai','openai-chat','unpriced',1,1798282332854247199,'','sim-33',500,0,0,1000,0,0,'reported',0,1,0,'','[{"model":"openai/unpriced","unit":"input","count":500,"usd_per_million":"0"},{"model":"openai/unpriced","unit":"output","count":1000,"usd_per_million":"0"}]');
INSERT INTO steps VALUES ('local-crashed',1,1798282333493859179,'','local','openai-chat','m',1,1798282333499381218,'','sim-35',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO events VALUES ('session',1,1798282328139182405,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('session',2,1798282328145588098,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('session',3,1798282328156647779,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('session',4,1798282328162508385,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('session',5,1798282328166977700,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('session',6,1798282328180455721,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('session',7,1798282328187482706,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('session',8,1798282328189066342,'tool_call','note','note {"step":2}','','{}');
INSERT INTO events VALUES ('session',9,1798282328207033839,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('session',10,1798282328216393776,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('session',11,1798282328218478167,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('past',1,1798282328484449544,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('past',2,1798282328487238973,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('past',3,1798282328498941224,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('past',4,1798282328504405425,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('past',5,1798282328505853732,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('past',6,1798282328518572041,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('past',7,1798282328530327570,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('past',8,1798282328532109306,'tool_call','note','note {"step":2}','','{}');
INSERT INTO events VALUES ('past',9,1798282328544668344,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('past',10,1798282328549721127,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('past',11,1798282328550892029,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('local-forecast',1,1798282328840811566,'held','forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that. Raise it: bursar raise local-forecast --max-cost 0.60','','{"blocks":[{"reason":"max_cost","limit":"0.3","used":"0","needed":"0.403"}]}');
INSERT INTO events VALUES ('local-cost',1,1798282329092635119,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('local-cost',2,1798282329095259346,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('local-cost',3,1798282329108034615,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('local-cost',4,1798282329116562184,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('local-cost',5,1798282329118834485,'limit','max_cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20. Raise it: bursar raise local-cost --max-cost 0.41','','{"blocks":[{"reason":"max_cost","limit":"0.2","used":"0.201","needed":"0.201000001"}]}');
INSERT INTO events VALUES ('tokens',1,1798282329468295602,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tokens',2,1798282329475349410,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('tokens',3,1798282329497330580,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('tokens',4,1798282329503703653,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('tokens',5,1798282329505520536,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('tokens',6,1798282329519090890,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('tokens',7,1798282329520253397,'limit','max_tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000. Raise it: bursar raise tokens --max-tokens 6000','','{"blocks":[{"reason":"max_tokens","limit":3000,"used":3000,"needed":3001}]}');
INSERT INTO events VALUES ('input',1,1798282329567499099,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('input',2,1798282329568702387,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('input',3,1798282329587712011,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('input',4,1798282329594692581,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('input',5,1798282329603847990,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('input',6,1798282329625120658,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('input',7,1798282329631168672,'limit','max_input_tokens','job input is waiting: it has spent 1,000 of max_input_tokens 1,000. Raise it: bursar raise input --max-input-tokens 2000','','{"blocks":[{"reason":"max_input_tokens","limit":1000,"used":1000,"needed":1001}]}');
INSERT INTO events VALUES ('timeout',1,1798282329774190287,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('timeout',2,1798282329777400293,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('timeout',3,1798282329790927626,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('timeout',4,1798282331796106980,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('timeout',5,1798282331799030192,'limit','timeout','job timeout is waiting: it has been active for 2s of timeout 2s. Raise it: bursar raise timeout --timeout 4s','','{"blocks":[{"reason":"timeout","limit":2,"used":2.034394048,"needed":2.034394049}]}');
INSERT INTO events VALUES ('tree',1,1798282331925580743,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tree',2,1798282331927860070,'delegated','run-wk2yiy5uq3','Job run-wk2yiy5uq3 of agent plain has the input: left','','{}');
INSERT INTO events VALUES ('run-r6phsp6kxv',1,1798282331933529626,'queued','tree.fan_out','job run-r6phsp6kxv is queued: the tree of job tree is running its tree.fan_out of 1.','','{}');
INSERT INTO events VALUES ('tree',3,1798282331933529626,'delegated','run-r6phsp6kxv','Job run-r6phsp6kxv of agent plain has the input: right','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',1,1798282332022288430,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',2,1798282332026061390,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',3,1798282332037194290,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',4,1798282332041790505,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',5,1798282332044960166,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',6,1798282332058977027,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',7,1798282332064196267,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',8,1798282332067643494,'tool_call','note','note {"step":2}','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',9,1798282332088944367,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',10,1798282332093067481,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('run-wk2yiy5uq3',11,1798282332095366121,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('run-r6phsp6kxv',2,1798282332127479151,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tree',4,1798282332132543492,'limit','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','','{"blocks":[{"reason":"max_cost","limit":"0.6","used":"0.603","needed":"0.603000001"}]}');
INSERT INTO events VALUES ('run-r6phsp6kxv',3,1798282332132543492,'held','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','','{}');
INSERT INTO events VALUES ('loop',1,1798282332230874463,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('loop',2,1798282332232228912,'tool_call','note','note {}','','{}');
INSERT INTO events VALUES ('loop',3,1798282332251512254,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',4,1798282332259590807,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('loop',5,1798282332263186404,'tool_call','note','note {}','','{}');
INSERT INTO events VALUES ('loop',6,1798282332279418935,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',7,1798282332284442782,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('loop',8,1798282332287051164,'tool_call','note','note {}','','{}');
INSERT INTO events VALUES ('loop',9,1798282332306117427,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',10,1798282332316891600,'loop','repeats','Job loop is looping: it has called note {} in 3 steps, and learned nothing new.','','{"loop":{"detector":"repeats","count":3,"calls":["note {}"],"mark":"3"}}');
INSERT INTO events VALUES ('loop',11,1798282332316891600,'held','loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new. Answer it with continue or stop: bursar answer hold-uj34tyq2qr continue','','{}');
INSERT INTO events VALUES ('approval',1,1798282332433789747,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('approval',2,1798282332434876527,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('approval',3,1798282332446973828,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('approval',4,1798282332454180139,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('approval',5,1798282332455327365,'held','approval','job approval is waiting: it wants to call send with {"step":1}. Answer it with approve or decline or stop: bursar answer hold-orkvr452i5 approve','','{}');
INSERT INTO events VALUES ('unknown',1,1798282332547140239,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('unknown',2,1798282332550983270,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('unknown',3,1798282332579560429,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('unknown',4,1798282332589358634,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('unknown',5,1798282332590860788,'tool_call','lose','lose {"step":1}','','{}');
INSERT INTO events VALUES ('unknown',6,1798282332601849420,'held','unknown_outcome','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key 6k6uox724i7ovo3dkktk7azbva). Answer it with happened or retry or stop: bursar answer hold-npcs6ixuvo happened','','{}');
INSERT INTO events VALUES ('account',1,1798282332752977271,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('account',2,1798282332757410055,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('account',3,1798282332774442810,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('account',4,1798282332781759714,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('account',5,1798282332788287660,'limit','account.monthly','job account is waiting: its account has spent $0.201 of account.monthly $0.20. Raise it: bursar accounts raise acme --monthly 0.41','','{"blocks":[{"reason":"account.monthly","limit":"0.2","used":"0.201","needed":"0.201000001"}]}');
INSERT INTO events VALUES ('gateway',1,1798282332831408611,'limit','max_cost','job gateway is waiting: it has spent $0.10 of max_cost $0.10. Raise it: bursar raise gateway --max-cost 0.20','','{"blocks":[{"reason":"max_cost","limit":"0.1","used":"0.1","needed":"0.100000001"}]}');
INSERT INTO events VALUES ('adjusted',1,1798282332846025775,'unpriced_model','unpriced','openai/unpriced has no price: its calls count as free, and no cost cap can stop them. Add it to model_prices in bursar.yml, or run bursar prices update.','','{}');
INSERT INTO events VALUES ('adjusted',2,1798282332931959615,'adjusted','','Step 1 cost $0.031, and not $0.00. from the invoice','operator (local)','{}');
INSERT INTO events VALUES ('background',1,1798282332963842655,'background','','Response resp_34 runs in the background. It keeps $0.10 reserved until a retrieval shows its end, and is charged that if none does within 1h.','','{}');
INSERT INTO events VALUES ('local-crashed',1,1798282333499381218,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('local-crashed',2,1798282333511526792,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('local-crashed',3,1798282333524342565,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO holds VALUES ('hold-ibul5xit37','local-forecast','forecast','','[{"reason":"max_cost","limit":"0.3","used":"0","needed":"0.403"}]','null','{"forecast":{"runs":1,"passed":1}}',1798282328840811566,0,'','');
INSERT INTO holds VALUES ('hold-kpljslbycf','local-cost','budget','','[{"reason":"max_cost","limit":"0.2","used":"0.201","needed":"0.201000001"}]','null','{}',1798282329118834485,0,'','');
INSERT INTO holds VALUES ('hold-bs6t2b73yb','tokens','budget','','[{"reason":"max_tokens","limit":3000,"used":3000,"needed":3001}]','null','{}',1798282329520253397,0,'','');
INSERT INTO holds VALUES ('hold-2o2i3neyfm','input','budget','','[{"reason":"max_input_tokens","limit":1000,"used":1000,"needed":1001}]','null','{}',1798282329631168672,0,'','');
INSERT INTO holds VALUES ('hold-b6rljbpmzr','timeout','budget','','[{"reason":"timeout","limit":2,"used":2.034394048,"needed":2.034394049}]','null','{}',1798282331799030192,0,'','');
INSERT INTO holds VALUES ('hold-4z7wvi4qq7','tree','budget','','[{"reason":"max_cost","limit":"0.6","used":"0.603","needed":"0.603000001"}]','null','{}',1798282332132543492,0,'','');
INSERT INTO holds VALUES ('hold-uj34tyq2qr','loop','loop','','null','null','{"loop":{"detector":"repeats","count":3,"calls":["note {}"],"mark":"3"}}',1798282332316891600,0,'','');
INSERT INTO holds VALUES ('hold-orkvr452i5','approval','approval','','null','{"turn":2,"call":1,"tool":"send","arguments":"{\"step\":1}","idempotency_key":"nehh63bldhikwikd2qtr7goa7t"}','{}',1798282332455327365,0,'','');
INSERT INTO holds VALUES ('hold-npcs6ixuvo','unknown','unknown_outcome','','null','{"turn":2,"call":1,"tool":"lose","arguments":"{\"step\":1}","idempotency_key":"6k6uox724i7ovo3dkktk7azbva","cause":"its process was killed (signal: killed)"}','{}',1798282332601849420,0,'','');
INSERT INTO holds VALUES ('hold-2hq447mbh6','account','budget','acme','[{"reason":"account.monthly","limit":"0.2","used":"0.201","needed":"0.201000001"}]','null','{}',1798282332788287660,0,'','');
INSERT INTO holds VALUES ('hold-cqtlitv4k3','gateway','budget','','[{"reason":"max_cost","limit":"0.1","used":"0.1","needed":"0.100000001"}]','null','{}',1798282332831408611,0,'','');
INSERT INTO access_keys VALUES ('key-2qudkyjpf7','4eed5cb5a64e982cfe1fd515df9901fc95db9e377d9831f8579756f2ea82e1e7','former','agent','null','',1798282327634133599,1798282327712355915);
INSERT INTO access_keys VALUES ('key-gsi25rzfun','a798b250422dfe7737ea69c47f1d7a776009620d1613b8eb38c2b7230a7efb02','caller','agent','["caller"]','roomy',1798282327782327073,0);
INSERT INTO access_keys VALUES ('key-gah5icmjdm','534125de141542e27a3668e21ce0ad7a4820c1a76d97a5d098b1c7df6eca3f1d','BURSAR_TOKEN','operator','null','',1798282329323499123,0);
INSERT INTO job_secrets VALUES ('2a741acf7764caf2fe10ec5e133374a1071c54c5e35016e4b52272d9de518c38','exec-epnjwzlfw3','');
INSERT INTO job_secrets VALUES ('491e2d2297d42c8482cfa5b4483230c5d8e4961a6c39a0cf638fe5f326876615','background','key-gah5icmjdm');
INSERT INTO processes VALUES ('process-q252wt3j35',1798282333178907781,1798282333175015619,1,'server','0a26e2e2c278');
INSERT INTO processes VALUES ('process-lcdz3wg2z6',1798282333400138913,1798282333355255871,1,'','');
INSERT INTO settings VALUES ('tenant',2,'/FIXTURE/bursar.yml',1798282333675056964,'{"defaults":{"limits":{"tree":{"wait":"none"}},"spend":{"warn_share":-1}},"ceilings":{},"model_prices":{"dear":{"rates":{"input":"10","output":"100"}},"m":{"rates":{"input":"0","output":"100"},"max_output":4000}},"timeouts":{"reservation":240000000000},"notify":[{"name":"hook","format":"json"}]}');
INSERT INTO settings VALUES ('prices',1,'',1798282327294788802,'[{"id":"openai","models":[{"id":"updated","match":{"equals":"updated"},"prices":{"input_mtok":2000,"output_mtok":0}}]}]');
INSERT INTO runs VALUES ('session','','/FIXTURE/bursar.yml','openai-chat','session','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','session');
INSERT INTO runs VALUES ('past','','/FIXTURE/bursar.yml','openai-chat','past','','{"forecast":{"limits":{},"spend":{"forecast_min_runs":1},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','past');
INSERT INTO runs VALUES ('local-forecast','','/FIXTURE/bursar.yml','openai-chat','local-forecast','','{"forecast":{"limits":{},"spend":{"forecast_min_runs":1},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','local-forecast');
INSERT INTO runs VALUES ('local-cost','','/FIXTURE/bursar.yml','anthropic','local-cost','','{"cost":{"limits":{"max_cost_usd":"0.2"},"program":{"model":"anthropic/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','local-cost');
INSERT INTO runs VALUES ('tokens','','/FIXTURE/bursar.yml','gemini','tokens','','{"tokens":{"limits":{"max_tokens":3000},"program":{"model":"google/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','tokens');
INSERT INTO runs VALUES ('input','','/FIXTURE/bursar.yml','openai-responses','input','','{"input":{"limits":{"max_input_tokens":1000},"program":{"model":"openai/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','input');
INSERT INTO runs VALUES ('timeout','','/FIXTURE/bursar.yml','openai-chat','timeout','','{"timeout":{"limits":{"timeout":2},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','timeout');
INSERT INTO runs VALUES ('tree','','/FIXTURE/bursar.yml','openai-chat','tree','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}},"tree":{"limits":{"max_cost_usd":"0.6","tree":{"fan_out":1}},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}],"delegates":["plain"]}}}','tree');
INSERT INTO runs VALUES ('run-wk2yiy5uq3','','/FIXTURE/bursar.yml','openai-chat','tree','','','left');
INSERT INTO runs VALUES ('run-r6phsp6kxv','','/FIXTURE/bursar.yml','openai-chat','tree','','','right');
INSERT INTO runs VALUES ('loop','','/FIXTURE/bursar.yml','openai-chat','loop','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','loop');
INSERT INTO runs VALUES ('approval','','/FIXTURE/bursar.yml','openai-chat','approval','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','approval');
INSERT INTO runs VALUES ('unknown','','/FIXTURE/bursar.yml','openai-chat','unknown','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','unknown');
INSERT INTO runs VALUES ('account','','/FIXTURE/bursar.yml','openai-chat','account','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','account');
INSERT INTO runs VALUES ('queued','','/FIXTURE/bursar.yml','openai-chat','queued','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','queued');
INSERT INTO runs VALUES ('local-crashed','','/FIXTURE/bursar.yml','openai-chat','local-crashed','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','local-crashed');
INSERT INTO turns VALUES ('session',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D31222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('session',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D32222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('session',3,3,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D33222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F325F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A327D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('session',4,4,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D34222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22646F6E65227D2C2266696E6973685F726561736F6E223A2273746F70227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('past',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D35222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('past',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D36222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('past',3,3,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D37222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F325F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A327D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('past',4,4,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D38222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22646F6E65227D2C2266696E6973685F726561736F6E223A2273746F70227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('local-cost',1,1,0,0,'',500,1000,X'7B226964223A226D73675F39222C2274797065223A226D657373616765222C22726F6C65223A22617373697374616E74222C226D6F64656C223A226D222C22636F6E74656E74223A5B7B2274797065223A22746F6F6C5F757365222C226964223A2263616C6C5F305F30222C226E616D65223A226E6F7465222C22696E707574223A7B2273746570223A307D7D5D2C2273746F705F726561736F6E223A22746F6F6C5F757365222C227573616765223A7B22696E7075745F746F6B656E73223A3530302C2263616368655F726561645F696E7075745F746F6B656E73223A302C226F75747075745F746F6B656E73223A313030307D7D');
INSERT INTO turns VALUES ('local-cost',2,2,0,0,'',500,1000,X'7B226964223A226D73675F3130222C2274797065223A226D657373616765222C22726F6C65223A22617373697374616E74222C226D6F64656C223A226D222C22636F6E74656E74223A5B7B2274797065223A22746F6F6C5F757365222C226964223A2263616C6C5F315F30222C226E616D65223A226E6F7465222C22696E707574223A7B2273746570223A317D7D5D2C2273746F705F726561736F6E223A22746F6F6C5F757365222C227573616765223A7B22696E7075745F746F6B656E73223A3530302C2263616368655F726561645F696E7075745F746F6B656E73223A302C226F75747075745F746F6B656E73223A313030307D7D');
INSERT INTO turns VALUES ('tokens',1,1,0,0,'',500,1000,X'7B22726573706F6E73654964223A2267656E2D3131222C226D6F64656C56657273696F6E223A226D222C2263616E64696461746573223A5B7B22636F6E74656E74223A7B22726F6C65223A226D6F64656C222C227061727473223A5B7B2266756E6374696F6E43616C6C223A7B226E616D65223A226E6F7465222C2261726773223A7B2273746570223A307D7D2C2274686F756768745369676E6174757265223A2263616C6C5F305F30227D5D7D2C2266696E697368526561736F6E223A2253544F50227D5D2C2275736167654D65746164617461223A7B2270726F6D7074546F6B656E436F756E74223A3530302C22636163686564436F6E74656E74546F6B656E436F756E74223A302C2263616E64696461746573546F6B656E436F756E74223A313030302C22746F74616C546F6B656E436F756E74223A313530307D7D');
INSERT INTO turns VALUES ('tokens',2,2,0,0,'',500,1000,X'7B22726573706F6E73654964223A2267656E2D3132222C226D6F64656C56657273696F6E223A226D222C2263616E64696461746573223A5B7B22636F6E74656E74223A7B22726F6C65223A226D6F64656C222C227061727473223A5B7B2266756E6374696F6E43616C6C223A7B226E616D65223A226E6F7465222C2261726773223A7B2273746570223A317D7D2C2274686F756768745369676E6174757265223A2263616C6C5F315F30227D5D7D2C2266696E697368526561736F6E223A2253544F50227D5D2C2275736167654D65746164617461223A7B2270726F6D7074546F6B656E436F756E74223A3530302C22636163686564436F6E74656E74546F6B656E436F756E74223A302C2263616E64696461746573546F6B656E436F756E74223A313030302C22746F74616C546F6B656E436F756E74223A313530307D7D');
INSERT INTO turns VALUES ('input',1,1,0,0,'',500,1000,X'7B226964223A22726573705F3133222C226F626A656374223A22726573706F6E7365222C22637265617465645F6174223A312C226D6F64656C223A226D222C22737461747573223A22636F6D706C65746564222C226F7574707574223A5B7B2274797065223A2266756E6374696F6E5F63616C6C222C226964223A2266635F30222C2263616C6C5F6964223A2263616C6C5F305F30222C22737461747573223A22636F6D706C65746564222C226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D5D2C227573616765223A7B22696E7075745F746F6B656E73223A3530302C22696E7075745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C226F75747075745F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('input',2,2,0,0,'',500,1000,X'7B226964223A22726573705F3134222C226F626A656374223A22726573706F6E7365222C22637265617465645F6174223A312C226D6F64656C223A226D222C22737461747573223A22636F6D706C65746564222C226F7574707574223A5B7B2274797065223A2266756E6374696F6E5F63616C6C222C226964223A2266635F30222C2263616C6C5F6964223A2263616C6C5F315F30222C22737461747573223A22636F6D706C65746564222C226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D5D2C227573616765223A7B22696E7075745F746F6B656E73223A3530302C22696E7075745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C226F75747075745F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('timeout',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3135222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('timeout',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3136222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('tree',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3137222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A2264656C6567617465222C22617267756D656E7473223A227B5C226167656E745C223A5C22706C61696E5C222C5C22696E7075745C223A5C226C6566745C227D227D7D2C7B22696E646578223A312C226964223A2263616C6C5F305F31222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A2264656C6567617465222C22617267756D656E7473223A227B5C226167656E745C223A5C22706C61696E5C222C5C22696E7075745C223A5C2272696768745C227D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-wk2yiy5uq3',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3138222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-wk2yiy5uq3',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3139222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-wk2yiy5uq3',3,3,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3230222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F325F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A327D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-wk2yiy5uq3',4,4,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3231222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22646F6E65227D2C2266696E6973685F726561736F6E223A2273746F70227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-r6phsp6kxv',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3232222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('loop',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3233222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B7D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('loop',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3234222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B7D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('loop',3,3,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3235222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F325F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B7D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('approval',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3236222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('approval',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3237222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A2273656E64222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('unknown',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3238222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('unknown',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3239222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226C6F7365222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('account',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3330222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('account',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3331222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('local-crashed',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3335222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO tool_calls VALUES ('session',1,1,'note','6ngorup76ivoxzzqb6xc44z553','ok',1,1000000,1798282328145588098,1798282328156647779,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('session',2,1,'note','obahq5hjut6poju3wm743n7ehh','ok',1,1000000,1798282328166977700,1798282328180455721,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('session',3,1,'note','x6xyttiktzyo6auniyklgzc5zk','ok',1,1000000,1798282328189066342,1798282328207033839,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('past',1,1,'note','qtswpjjybe44vbwdklm22n73jy','ok',1,1000000,1798282328487238973,1798282328498941224,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('past',2,1,'note','fmrnaii4dgflszwiysa6px4jd7','ok',1,1000000,1798282328505853732,1798282328518572041,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('past',3,1,'note','qcy6vxnhb3gsl5vw4yxs4kyn2v','ok',1,1000000,1798282328532109306,1798282328544668344,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('local-cost',1,1,'note','vbirwfibtmjczpcufvdptuooec','ok',1,1000000,1798282329095259346,1798282329108034615,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tokens',1,1,'note','nf5kc5fleqnxoftgadse7lxiwt','ok',1,1000000,1798282329475349410,1798282329497330580,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tokens',2,1,'note','ao4l27atdqc2zzlyni6pkgeoaf','ok',1,1000000,1798282329505520536,1798282329519090890,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('input',1,1,'note','jv2gdkflzoompz76esgrl25cl7','ok',1,1000000,1798282329568702387,1798282329587712011,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('input',2,1,'note','5beelsi7nglheaoqzmlvlnj3qg','ok',1,1000000,1798282329603847990,1798282329625120658,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('timeout',1,1,'note','jhuctmkv23d5aiqvi3alz5bkpl','ok',1,1000000,1798282329777400293,1798282329790927626,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tree',1,1,'delegate','3q3vpmvodsgodyuzdy2ckq6dfs','delegated',1,0,1798282331927860070,1798282331927860070,'run-wk2yiy5uq3',0);
INSERT INTO tool_calls VALUES ('tree',1,2,'delegate','s2cboy3kyih3nkwfnhturzwzj6','delegated',1,0,1798282331933529626,1798282331933529626,'run-r6phsp6kxv',0);
INSERT INTO tool_calls VALUES ('run-wk2yiy5uq3',1,1,'note','7mshonhxrjd6qwsr7qdy3nuabv','ok',1,1000000,1798282332026061390,1798282332037194290,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('run-wk2yiy5uq3',2,1,'note','5ur4mllbdaf52vc4hh3jl3ke5l','ok',1,1000000,1798282332044960166,1798282332058977027,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('run-wk2yiy5uq3',3,1,'note','24hozfkynm76sfc6nu6gootdis','ok',1,1000000,1798282332067643494,1798282332088944367,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('loop',1,1,'note','a2nkvkw346c444tyxc7f53kctr','ok',1,1000000,1798282332232228912,1798282332251512254,'{}
',0);
INSERT INTO tool_calls VALUES ('loop',2,1,'note','sy6wo4btsncn7ximzeyez4wjeq','ok',1,1000000,1798282332263186404,1798282332279418935,'{}
',0);
INSERT INTO tool_calls VALUES ('loop',3,1,'note','vf3jysbkhz6npxjhn7rsu2b7uw','ok',1,1000000,1798282332287051164,1798282332306117427,'{}
',0);
INSERT INTO tool_calls VALUES ('approval',1,1,'note','tntza66vn23lzr4muf4xsynead','ok',1,1000000,1798282332434876527,1798282332446973828,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('approval',2,1,'send','nehh63bldhikwikd2qtr7goa7t','held',0,0,1798282332455327365,1798282332455327365,'',0);
INSERT INTO tool_calls VALUES ('unknown',1,1,'note','i75rjoc4ypekghbcpag6i7uh56','ok',1,1000000,1798282332550983270,1798282332579560429,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('unknown',2,1,'lose','6k6uox724i7ovo3dkktk7azbva','started',1,0,1798282332590860788,1798282332590860788,'',0);
INSERT INTO tool_calls VALUES ('account',1,1,'note','dibtihhjtc6mpoh4zyfwlxrgy3','ok',1,1000000,1798282332757410055,1798282332774442810,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('local-crashed',1,1,'note','7fzl63cumnsq23flaqjr5w54bw','ok',1,1000000,1798282333511526792,1798282333524342565,'{"step":0}
',0);
INSERT INTO adjustments VALUES ('adjusted',1,1,1798282332931959615,31000000,'operator (local)','from the invoice');
INSERT INTO funds VALUES ('account:acme','{"set":{"monthly_usd":"0.2"}}',1798282392788287660,201000000,1798282320000000000,1798282332752977271,0,0,0,0);
INSERT INTO funds VALUES ('account:roomy','{"set":{"monthly_usd":"77"}}',0,100000000,1798282320000000000,1798282332824038717,0,0,0,0);
INSERT INTO funds VALUES ('agent:default','{}',0,31000000,1798282320000000000,1798282332931959615,0,0,2,2);
INSERT INTO funds VALUES ('agent:plain','{}',0,1913000000,1798282320000000000,1798282328139182406,0,0,2,2);
INSERT INTO funds VALUES ('tenant','{}',0,3353000000,1798282320000000000,1798282328139182405,0,0,0,0);
INSERT INTO funds VALUES ('agent:forecast','{}',0,403000000,1798282320000000000,1798282328484449544,0,0,0,1);
INSERT INTO funds VALUES ('agent:cost','{}',0,201000000,1798282320000000000,1798282329092635119,0,0,0,0);
INSERT INTO funds VALUES ('agent:tokens','{}',0,202000000,1798282320000000000,1798282329468295602,0,0,0,0);
INSERT INTO funds VALUES ('agent:input','{}',0,202000000,1798282320000000000,1798282329567499099,0,0,0,0);
INSERT INTO funds VALUES ('agent:timeout','{}',0,201000000,1798282320000000000,1798282329774190287,0,0,0,0);
INSERT INTO funds VALUES ('agent:tree','{}',0,100000000,1798282320000000000,1798282331925580743,0,0,0,0);
INSERT INTO funds VALUES ('agent:caller','{"defined":{"daily_usd":"0.1"},"alarmed":[{"limit":0,"until":0,"spent":false},{"limit":100000000,"until":1798329600000000000,"spent":true},{"limit":0,"until":0,"spent":false}]}',0,100000000,1798282320000000000,1798282332824038716,0,0,0,0);
INSERT INTO openings VALUES ('account:acme',1798282320000000000,0);
INSERT INTO openings VALUES ('account:roomy',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:caller',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:cost',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:default',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:forecast',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:input',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:plain',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:timeout',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:tokens',1798282320000000000,0);
INSERT INTO openings VALUES ('agent:tree',1798282320000000000,0);
INSERT INTO openings VALUES ('tenant',1798282320000000000,0);
INSERT INTO tallies VALUES ('account',1798243200000000000,'acme',2,1000,0,2000,201000000,0,0);
INSERT INTO tallies VALUES ('account',1798243200000000000,'roomy',1,500,0,1000,100000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'caller',1,500,0,1000,100000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'cost',2,1000,0,2000,201000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'default',1,500,0,1000,31000000,0,1);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'forecast',4,2000,0,4000,403000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'input',2,1000,0,2000,202000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'plain',19,9500,0,19000,1913000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'timeout',2,1000,0,2000,201000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'tokens',2,1000,0,2000,202000000,0,0);
INSERT INTO tallies VALUES ('agent',1798243200000000000,'tree',1,500,0,1000,100000000,0,0);
INSERT INTO tallies VALUES ('model',1798243200000000000,'anthropic/m',2,1000,0,2000,200000000,0,0);
INSERT INTO tallies VALUES ('model',1798243200000000000,'google/m',2,1000,0,2000,200000000,0,0);
INSERT INTO tallies VALUES ('model',1798243200000000000,'local/m',26,13000,0,26000,2600000000,0,0);
INSERT INTO tallies VALUES ('model',1798243200000000000,'openai/m',3,1500,0,3000,300000000,0,0);
INSERT INTO tallies VALUES ('model',1798243200000000000,'openai/unpriced',1,500,0,1000,31000000,0,1);
INSERT INTO tallies VALUES ('model',1798243200000000000,'tool/note',0,0,0,0,22000000,0,0);
INSERT INTO outcomes VALUES ('default',1798282332846025775,'adjusted',1,500,0,1000,31000000,13005244,'',0);
INSERT INTO outcomes VALUES ('forecast',1798282328364849013,'past',4,2000,0,4000,403000000,78561339,'',0);
INSERT INTO outcomes VALUES ('plain',1798282328017849905,'session',4,2000,0,4000,403000000,93272450,'',0);
INSERT INTO outcomes VALUES ('plain',1798282331927860070,'run-wk2yiy5uq3',4,2000,0,4000,403000000,91273553,'',0);
INSERT INTO alarms VALUES (1,1798282332824038716,'fleet_spent','fleet.daily','caller','Agent caller has spent $0.10 of fleet.daily $0.10, so no new job starts before 2026-12-27 00:00 UTC. To raise it for this window: bursar fleet raise --agent caller --daily 0.20','agent:caller daily {{100000000 1798329600000000000 } true}');
INSERT INTO outbox VALUES ('msg_msmaf6o6cnqrsprpyfih4olmwd','hook',1798282328840811567,1798282329892927260,1,'local-forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that.','{"topic":"hold","kind":"forecast","reason":"forecast","agent":"forecast","job":"local-forecast","hold":"hold-ibul5xit37","answers":["continue","stop"],"command":"bursar raise local-forecast --max-cost 0.60"}');
INSERT INTO outbox VALUES ('msg_gp4oznwcg4e4vfjvovnix3et37','hook',1798282329118834486,1798282330167169371,1,'local-cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"cost","job":"local-cost","hold":"hold-kpljslbycf","answers":["continue","stop"],"command":"bursar raise local-cost --max-cost 0.41"}');
INSERT INTO outbox VALUES ('msg_45ltavt7kao55ch2jw7asjpp4f','hook',1798282329520253398,1798282332351240759,1,'tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000.','{"topic":"hold","kind":"budget","reason":"max_tokens","agent":"tokens","job":"tokens","hold":"hold-bs6t2b73yb","answers":["continue","stop"],"command":"bursar raise tokens --max-tokens 6000"}');
INSERT INTO outbox VALUES ('msg_4zmjuzwgm3cr72qsqlafsw6x4a','hook',1798282329631168673,1798282333979125304,1,'input','job input is waiting: it has spent 1,000 of max_input_tokens 1,000.','{"topic":"hold","kind":"budget","reason":"max_input_tokens","agent":"input","job":"input","hold":"hold-2o2i3neyfm","answers":["continue","stop"],"command":"bursar raise input --max-input-tokens 2000"}');
INSERT INTO outbox VALUES ('msg_xxmpzqoq7urx7l6pokrwpb2z7y','hook',1798282331799030193,1798282331799030193,0,'timeout','job timeout is waiting: it has been active for 2s of timeout 2s.','{"topic":"hold","kind":"budget","reason":"timeout","agent":"timeout","job":"timeout","hold":"hold-b6rljbpmzr","answers":["continue","stop"],"command":"bursar raise timeout --timeout 4s"}');
INSERT INTO outbox VALUES ('msg_3hdcmamh7iekiiy73phrmi7etl','hook',1798282332132543493,1798282332132543493,0,'tree','job tree is waiting: it has spent $0.603 of max_cost $0.60.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"tree","job":"tree","hold":"hold-4z7wvi4qq7","answers":["continue","stop"],"command":"bursar raise tree --max-cost 1.30"}');
INSERT INTO outbox VALUES ('msg_ezuohpzmoaf4txesvgl7swrpht','hook',1798282332316891601,1798282332316891601,0,'loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new.','{"topic":"hold","kind":"loop","reason":"loop","agent":"plain","job":"loop","hold":"hold-uj34tyq2qr","answers":["continue","stop"],"command":"bursar answer hold-uj34tyq2qr continue"}');
INSERT INTO outbox VALUES ('msg_wzdsqv6swowxax4t2ck6sbofxu','hook',1798282332455327366,1798282332455327366,0,'approval','job approval is waiting: it wants to call send with {"step":1}.','{"topic":"hold","kind":"approval","reason":"approval","agent":"plain","job":"approval","hold":"hold-orkvr452i5","answers":["approve","decline","stop"],"command":"bursar answer hold-orkvr452i5 approve"}');
INSERT INTO outbox VALUES ('msg_pubv67wbmotarffalkcc6d5tlp','hook',1798282332601849421,1798282332601849421,0,'unknown','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key 6k6uox724i7ovo3dkktk7azbva).','{"topic":"hold","kind":"unknown_outcome","reason":"unknown_outcome","agent":"plain","job":"unknown","hold":"hold-npcs6ixuvo","answers":["happened","retry","stop"],"command":"bursar answer hold-npcs6ixuvo happened"}');
INSERT INTO outbox VALUES ('msg_6koo4ze4e6xxzbd65j625sd4qa','hook',1798282332788287661,1798282332788287661,0,'account','job account is waiting: its account has spent $0.201 of account.monthly $0.20.','{"topic":"hold","kind":"budget","reason":"account.monthly","agent":"plain","account":"acme","job":"account","hold":"hold-2hq447mbh6","answers":["continue","stop"],"command":"bursar accounts raise acme --monthly 0.41"}');
INSERT INTO outbox VALUES ('msg_ayqkzoe7lkzbtz3hthg37xgduo','hook',1798282332824038718,1798282332824038718,0,'','Agent caller has spent $0.10 of fleet.daily $0.10, so no new job starts before 2026-12-27 00:00 UTC. To raise it for this window: bursar fleet raise --agent caller --daily 0.20','{"topic":"alarm","kind":"fleet_spent","reason":"fleet.daily","agent":"caller","alarm":1,"command":"bursar alarms"}');
INSERT INTO outbox VALUES ('msg_3nhazdskg5qiksfgrrrgq2gwxf','hook',1798282332831408612,1798282332831408612,0,'gateway','job gateway is waiting: it has spent $0.10 of max_cost $0.10.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"caller","account":"roomy","job":"gateway","hold":"hold-cqtlitv4k3","answers":["continue","stop"],"command":"bursar raise gateway --max-cost 0.20"}');
INSERT INTO receivers VALUES ('hook','process-q252wt3j35','',0,1798282340979125304,4,'it answered 503 Service Unavailable');
INSERT INTO idle_texts VALUES ('session',1798282328218478167);
INSERT INTO idle_texts VALUES ('past',1798282328550892029);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('bursar_migrations',2);
INSERT INTO sqlite_sequence VALUES ('river_job',16);
INSERT INTO sqlite_sequence VALUES ('river_notification',14);
COMMIT;
