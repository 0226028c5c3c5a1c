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
INSERT INTO bursar_migrations VALUES (1,0,1,'2026-12-26 12:17:41');
INSERT INTO bursar_migrations VALUES (2,1,1,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',1,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',2,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',3,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',4,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',5,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',6,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',7,'2026-12-26 12:17:41');
INSERT INTO river_migration VALUES ('main',8,'2026-12-26 12:17:41');
INSERT INTO river_notification VALUES (1,'2026-12-26 12:17:41.833','{"queue": "process-o4rxsf5om3"}','river_insert');
INSERT INTO river_notification VALUES (2,'2026-12-26 12:17:42.049','{"queue": "process-falmfjzsnf"}','river_insert');
INSERT INTO river_notification VALUES (3,'2026-12-26 12:17:42.255','{"queue": "process-szbx2thtei"}','river_insert');
INSERT INTO river_notification VALUES (4,'2026-12-26 12:17:42.452','{"queue": "process-tkoomkwk27"}','river_insert');
INSERT INTO river_notification VALUES (5,'2026-12-26 12:17:42.693','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (6,'2026-12-26 12:17:42.834','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (7,'2026-12-26 12:17:45.057','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (8,'2026-12-26 12:17:45.250','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (9,'2026-12-26 12:17:45.359','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (10,'2026-12-26 12:17:45.465','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (11,'2026-12-26 12:17:45.571','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (12,'2026-12-26 12:17:45.674','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (13,'2026-12-26 12:17:45.908','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (14,'2026-12-26 12:17:45.958','{"queue": "process-2lhadsuzsk"}','river_insert');
INSERT INTO river_queue VALUES ('process-gvzwer636s','2026-12-26 12:17:41.765',X'0C',NULL,'2026-12-26 12:17:41.765');
INSERT INTO river_queue VALUES ('process-o4rxsf5om3','2026-12-26 12:17:41.829',X'0C',NULL,'2026-12-26 12:17:41.829');
INSERT INTO river_queue VALUES ('process-falmfjzsnf','2026-12-26 12:17:42.044',X'0C',NULL,'2026-12-26 12:17:42.044');
INSERT INTO river_queue VALUES ('process-szbx2thtei','2026-12-26 12:17:42.252',X'0C',NULL,'2026-12-26 12:17:42.252');
INSERT INTO river_queue VALUES ('process-tkoomkwk27','2026-12-26 12:17:42.448',X'0C',NULL,'2026-12-26 12:17:42.448');
INSERT INTO river_queue VALUES ('server','2026-12-26 12:17:42.668',X'0C',NULL,'2026-12-26 12:17:42.668');
INSERT INTO river_queue VALUES ('process-2lhadsuzsk','2026-12-26 12:17:45.955',X'0C',NULL,'2026-12-26 12:17:45.955');
INSERT INTO river_job VALUES (15,X'CC13376A6F62677175657565645765706F63681331',0,NULL,NULL,'2026-12-26 12:17:45.908',NULL,NULL,'bursar_advance',1,X'CC26C71272697665723A756E697175655F6E6F6E6365C71038363232343231376663656361386265',1,'server','available','2026-12-26 12:17:45.908',X'0B',NULL,NULL);
INSERT INTO river_job VALUES (16,X'CC1B376A6F62C70D6C6F63616C2D637261736865645765706F63681331',1,'2026-12-26 12:17:46.064',NULL,'2026-12-26 12:17:45.958',NULL,NULL,'bursar_advance',1,X'CC26C71272697665723A756E697175655F6E6F6E6365C71032616236396261383063376665663662',1,'process-2lhadsuzsk','running','2026-12-26 12:17:45.958',X'0B',NULL,NULL);
INSERT INTO jobs VALUES ('exec-2uyvz57zcf','default','exec','','','',1798287461766796912,'','','',0,0,0,'completed','','','{"limits":{"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',0,1798287461775358198,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,8561286,0,1798287461766796912,1,0,0,0,0,0,0,0,0,0,0,0,2);
INSERT INTO jobs VALUES ('session','plain','run','','','s',1798287461831008128,'','','',0,0,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798287461980469445,'',0,0,'process-o4rxsf5om3',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,39304319,0,1798287461980469445,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('past','forecast','run','','','',1798287462047406371,'','','',0,0,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1,"forecast_min_runs":1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798287462196953163,'',0,0,'process-falmfjzsnf',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,44153586,0,1798287462196953163,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('local-forecast','forecast','run','','','',1798287462254097135,'','','',0,0,1,'waiting','forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that. Raise it: bursar raise local-forecast --max-cost 0.60','{"limits":{"max_steps":50,"max_cost_usd":"0.3","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1,"forecast_min_runs":1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'process-szbx2thtei',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287462369102968,0,0,0,0,0,0,0,0,0,0,0,0,0,3484066,0,1798287462369102968,1,0,0,0,1,4,0,0,0,0,0,1,4);
INSERT INTO jobs VALUES ('local-cost','cost','run','','','',1798287462451377575,'','','',0,0,1,'waiting','max_cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20. Raise it: bursar raise local-cost --max-cost 0.41','{"limits":{"max_steps":50,"max_cost_usd":"0.2","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'process-tkoomkwk27',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287462574620279,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,20104799,0,1798287462574620279,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('tokens','tokens','run','','key-olqs5ih2dz','',1798287462691163551,'','','',0,0,1,'waiting','max_tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000. Raise it: bursar raise tokens --max-tokens 6000','{"limits":{"max_steps":50,"max_tokens":3000,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287462804580424,2,1000,0,0,2000,202000000,0,0,0,0,0,0,0,24664525,0,1798287462804580424,1,0,0,0,1,0,500,1000,101000000,2,2,7,11);
INSERT INTO jobs VALUES ('input','input','run','','key-olqs5ih2dz','',1798287462833599446,'','','',0,0,1,'waiting','max_input_tokens','job input is waiting: it has spent 1,000 of max_input_tokens 1,000. Raise it: bursar raise input --max-input-tokens 2000','{"limits":{"max_steps":50,"max_input_tokens":1000,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287462906065860,2,1000,0,0,2000,202000000,0,0,0,0,0,0,0,16560770,0,1798287462906065860,1,0,0,0,1,0,500,1000,101000000,2,2,7,11);
INSERT INTO jobs VALUES ('timeout','timeout','run','','key-olqs5ih2dz','',1798287462909770932,'','','',0,0,1,'waiting','timeout','job timeout is waiting: it has been active for 2s of timeout 2s. Raise it: bursar raise timeout --timeout 4s','{"limits":{"max_steps":50,"timeout":2,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287465006360326,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,2013095054,0,1798287465006360326,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('tree','tree','run','','key-olqs5ih2dz','',1798287465056671322,'','','',0,0,1,'waiting','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','{"limits":{"max_steps":50,"max_cost_usd":"0.6","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":1}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',2,5,7500,503000000,0,0,0,3,0,0,1,1,0,1,0,1798287465324087238,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,45949224,0,1798287465124931120,1,0,0,0,0,0,500,1000,100000000,1,1,4,26);
INSERT INTO jobs VALUES ('run-5ujhspoq5l','plain','run','','key-olqs5ih2dz','',1798287465121201174,'tree','tree','',1,1,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798287465248570665,'',0,0,'server',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,31696753,0,1798287465248570665,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('run-5iztpdprdc','plain','run','','key-olqs5ih2dz','',1798287465123944180,'tree','tree','',1,1,1,'waiting','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,0,0,1798287465324087238,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,5293469,0,1798287465324087238,1,0,0,0,0,0,500,1000,100000000,1,1,3,9);
INSERT INTO jobs VALUES ('loop','plain','run','','key-olqs5ih2dz','',1798287465358903944,'','','',0,0,1,'waiting','loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new. Answer it with continue or stop: bursar answer hold-t4iacibfmn continue','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287465446285962,3,1500,0,0,3000,303000000,0,0,0,0,0,0,0,26993834,0,1798287465446285962,1,0,0,0,0,8,500,1000,101000000,3,3,11,15);
INSERT INTO jobs VALUES ('approval','plain','run','','key-olqs5ih2dz','',1798287465464451949,'','','',0,0,1,'waiting','approval','job approval is waiting: it wants to call send with {"step":1}. Answer it with approve or decline or stop: bursar answer hold-t4dsvkto4d approve','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287465542051728,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,13058277,0,1798287465542051728,1,0,0,0,0,0,500,1000,100000000,2,2,5,9);
INSERT INTO jobs VALUES ('unknown','plain','run','','key-olqs5ih2dz','',1798287465569996202,'','','',0,0,1,'waiting','unknown_outcome','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key jy42vgv2au6m55osrumf5pnv75). Answer it with happened or retry or stop: bursar answer hold-6f6iwrsqng happened','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287465648669112,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,16647547,0,1798287465648669112,1,0,0,0,0,0,500,1000,100000000,2,2,6,10);
INSERT INTO jobs VALUES ('account','plain','run','acme','key-olqs5ih2dz','',1798287465673449362,'','','',0,0,1,'waiting','account.monthly','job account is waiting: its account has spent $0.201 of account.monthly $0.20. Raise it: bursar accounts raise acme --monthly 0.41','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287465750225221,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,14085048,0,1798287465750225221,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('gateway','caller','gateway','roomy','key-m4k2lobhb4','',1798287465778134040,'','','',0,0,0,'waiting','max_cost','job gateway is waiting: it has spent $0.10 of max_cost $0.10. Raise it: bursar raise gateway --max-cost 0.20','{"limits":{"max_steps":50,"max_cost_usd":"0.1","tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1},"fleet":{"daily_usd":"0.1"}}',0,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798287465782017151,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,3883111,0,1798287465782017151,1,0,0,0,1,0,500,1000,100000000,1,1,1,3);
INSERT INTO jobs VALUES ('adjusted','default','gateway','','key-olqs5ih2dz','',1798287465784891717,'','','',0,0,0,'completed','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',0,1798287465787122197,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,500,0,0,1000,31000000,0,1,0,0,0,0,0,2230480,0,1798287465786160399,1,0,0,0,0,0,500,1000,0,1,1,2,4);
INSERT INTO jobs VALUES ('background','default','gateway','','key-olqs5ih2dz','',1798287465819044553,'','','',0,0,0,'running','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',1798291065819044553,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,2117,1000,100000000,0,0,1798287465821182095,1798287465821182095,1,1,0,0,0,0,0,0,0,1,0,1,3);
INSERT INTO jobs VALUES ('queued','plain','run','','key-olqs5ih2dz','',1798287465907290178,'','','',0,0,1,'queued','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',1798287480907290178,0,'',1798287465907290178,0,'server',1,15,'',0,'',0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1798287465907290178,0,1,0,0,0,0,0,0,0,0,0,0,1);
INSERT INTO jobs VALUES ('local-crashed','plain','run','','','',1798287465957163559,'','','',0,0,1,'running','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',1798287465957163559,0,'process-2lhadsuzsk',1,16,'process-2lhadsuzsk',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,1,500,0,0,1000,101000000,0,0,1,1228,4000,400000000,0,0,1798287466065603813,1798287466088652459,1,1,0,0,0,0,500,1000,101000000,2,1,3,7);
INSERT INTO jobs VALUES ('lost','default','gateway','','key-olqs5ih2dz','',1798287466108764673,'','','',0,0,0,'running','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',1798291066108764673,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,2125,1000,100000000,0,0,1798287466108764673,1798287466108764673,1,1,0,0,0,0,0,0,0,1,0,0,1);
INSERT INTO reservations VALUES ('background',1,1798287465821182095,'key-olqs5ih2dz','openai','openai-responses','m','',2117,1000,100000000,0,0);
INSERT INTO reservations VALUES ('local-crashed',2,1798287466088652459,'','local','openai-chat','m','process-2lhadsuzsk',1228,4000,400000000,0,0);
INSERT INTO reservations VALUES ('lost',1,1798287466108764673,'key-olqs5ih2dz','openai','openai-chat','m','process-uhs6eixljh',2125,1000,100000000,0,0);
INSERT INTO backgrounds VALUES ('background',1,1798287465821182095,'key-olqs5ih2dz','openai','openai-responses','m','process-vwvobyvsoy',2117,1000,100000000,0,0,'resp_34','sim-34','',69);
INSERT INTO steps VALUES ('session',1,1798287461944880235,'','local','openai-chat','m',1,1798287461947098359,'','sim-1',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',2,1798287461963212079,'','local','openai-chat','m',2,1798287461964308666,'','sim-2',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',3,1798287461971067152,'','local','openai-chat','m',3,1798287461972127775,'','sim-3',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',4,1798287461978610160,'','local','openai-chat','m',4,1798287461979724622,'','sim-4',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',1,1798287462156418479,'','local','openai-chat','m',1,1798287462158461740,'','sim-5',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',2,1798287462178482078,'','local','openai-chat','m',2,1798287462180020806,'','sim-6',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',3,1798287462186984011,'','local','openai-chat','m',3,1798287462187992335,'','sim-7',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',4,1798287462194983384,'','local','openai-chat','m',4,1798287462196059513,'','sim-8',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('local-cost',1,1798287462558142781,'','anthropic','anthropic','m',1,1798287462559801470,'','sim-9',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('local-cost',2,1798287462572260350,'','anthropic','anthropic','m',2,1798287462573351686,'','sim-10',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tokens',1,1798287462785185991,'key-olqs5ih2dz','google','gemini','m',1,1798287462788168138,'','sim-11',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tokens',2,1798287462796454705,'key-olqs5ih2dz','google','gemini','m',2,1798287462797515152,'','sim-12',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('input',1,1798287462892028952,'key-olqs5ih2dz','openai','openai-responses','m',1,1798287462893148346,'','sim-13',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('input',2,1798287462899017301,'key-olqs5ih2dz','openai','openai-responses','m',2,1798287462900108835,'','sim-14',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('timeout',1,1798287462995472270,'key-olqs5ih2dz','local','openai-chat','m',1,1798287462996650348,'','sim-15',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('timeout',2,1798287463002599479,'key-olqs5ih2dz','local','openai-chat','m',2,1798287465004237732,'','sim-16',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tree',1,1798287465118856021,'key-olqs5ih2dz','local','openai-chat','m',1,1798287465120163728,'','sim-17',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-5ujhspoq5l',1,1798287465220921744,'key-olqs5ih2dz','local','openai-chat','m',1,1798287465222370462,'','sim-18',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-5ujhspoq5l',2,1798287465229909726,'key-olqs5ih2dz','local','openai-chat','m',2,1798287465231145592,'','sim-19',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-5ujhspoq5l',3,1798287465238223906,'key-olqs5ih2dz','local','openai-chat','m',3,1798287465239491672,'','sim-20',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-5ujhspoq5l',4,1798287465246316974,'key-olqs5ih2dz','local','openai-chat','m',4,1798287465247628643,'','sim-21',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-5iztpdprdc',1,1798287465321439431,'key-olqs5ih2dz','local','openai-chat','m',1,1798287465322752446,'','sim-22',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',1,1798287465422003292,'key-olqs5ih2dz','local','openai-chat','m',1,1798287465423315285,'','sim-23',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',2,1798287465430324236,'key-olqs5ih2dz','local','openai-chat','m',2,1798287465431543635,'','sim-24',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',3,1798287465438541852,'key-olqs5ih2dz','local','openai-chat','m',3,1798287465439720420,'','sim-25',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('approval',1,1798287465531557444,'key-olqs5ih2dz','local','openai-chat','m',1,1798287465532711124,'','sim-26',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('approval',2,1798287465539479755,'key-olqs5ih2dz','local','openai-chat','m',2,1798287465540990869,'','sim-27',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('unknown',1,1798287465634493787,'key-olqs5ih2dz','local','openai-chat','m',1,1798287465635820118,'','sim-28',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('unknown',2,1798287465642478329,'key-olqs5ih2dz','local','openai-chat','m',2,1798287465643706401,'','sim-29',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('account',1,1798287465739046839,'key-olqs5ih2dz','local','openai-chat','m',1,1798287465740371710,'acme','sim-30',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('account',2,1798287465747497635,'key-olqs5ih2dz','local','openai-chat','m',2,1798287465748965820,'acme','sim-31',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('gateway',1,1798287465778134040,'key-m4k2lobhb4','openai','openai-chat','m',1,1798287465779998952,'roomy','sim-32',500,0,0,1000,100000000,100000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('adjusted',1,1798287465784891717,'key-olqs5ih2dz','openai','openai-chat','unpriced',1,1798287465786160399,'','sim-33',500,0,0,1000,0,0,'reported',0,1,0,'','[{"model":"openai/unpriced","unit":"input","count":500,"usd_per_million":"0"},{"model":"openai/unpriced","unit":"output","count":1000,"usd_per_million":"0"}]');
INSERT INTO steps VALUES ('local-crashed',1,1798287466069599776,'','local','openai-chat','m',1,1798287466075152930,'','sim-35',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO events VALUES ('session',1,1798287461947098359,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('session',2,1798287461948788905,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('session',3,1798287461961960568,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('session',4,1798287461964308666,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('session',5,1798287461965525559,'tool_call','note','note {"step":1} ($0.001)','','{}');
INSERT INTO events VALUES ('session',6,1798287461970100639,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('session',7,1798287461972127775,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('session',8,1798287461973026378,'tool_call','note','note {"step":2} ($0.001)','','{}');
INSERT INTO events VALUES ('session',9,1798287461977633250,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('session',10,1798287461979724622,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('session',11,1798287461980469445,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('past',1,1798287462158461740,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('past',2,1798287462160016698,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('past',3,1798287462176912574,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('past',4,1798287462180020806,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('past',5,1798287462181335651,'tool_call','note','note {"step":1} ($0.001)','','{}');
INSERT INTO events VALUES ('past',6,1798287462186001736,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('past',7,1798287462187992335,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('past',8,1798287462188894695,'tool_call','note','note {"step":2} ($0.001)','','{}');
INSERT INTO events VALUES ('past',9,1798287462193939145,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('past',10,1798287462196059513,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('past',11,1798287462196953163,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('local-forecast',1,1798287462369102968,'held','forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that. Raise it: bursar raise local-forecast --max-cost 0.60','','{"blocks":[{"reason":"max_cost","limit":"0.3","used":"0","needed":"0.403"}]}');
INSERT INTO events VALUES ('local-cost',1,1798287462559801470,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('local-cost',2,1798287462561291101,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('local-cost',3,1798287462570941166,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('local-cost',4,1798287462573351686,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('local-cost',5,1798287462574620279,'limit','max_cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20. Raise it: bursar raise local-cost --max-cost 0.41','','{"blocks":[{"reason":"max_cost","limit":"0.2","used":"0.201","needed":"0.201000001"}]}');
INSERT INTO events VALUES ('tokens',1,1798287462788168138,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tokens',2,1798287462790399199,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('tokens',3,1798287462795260629,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('tokens',4,1798287462797515152,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('tokens',5,1798287462798372445,'tool_call','note','note {"step":1} ($0.001)','','{}');
INSERT INTO events VALUES ('tokens',6,1798287462803548041,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('tokens',7,1798287462804580424,'limit','max_tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000. Raise it: bursar raise tokens --max-tokens 6000','','{"blocks":[{"reason":"max_tokens","limit":3000,"used":3000,"needed":3001}]}');
INSERT INTO events VALUES ('input',1,1798287462893148346,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('input',2,1798287462894043993,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('input',3,1798287462898019488,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('input',4,1798287462900108835,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('input',5,1798287462900930760,'tool_call','note','note {"step":1} ($0.001)','','{}');
INSERT INTO events VALUES ('input',6,1798287462905039697,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('input',7,1798287462906065860,'limit','max_input_tokens','job input is waiting: it has spent 1,000 of max_input_tokens 1,000. Raise it: bursar raise input --max-input-tokens 2000','','{"blocks":[{"reason":"max_input_tokens","limit":1000,"used":1000,"needed":1001}]}');
INSERT INTO events VALUES ('timeout',1,1798287462996650348,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('timeout',2,1798287462997605224,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('timeout',3,1798287463001533995,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('timeout',4,1798287465004237732,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('timeout',5,1798287465006360326,'limit','timeout','job timeout is waiting: it has been active for 2s of timeout 2s. Raise it: bursar raise timeout --timeout 4s','','{"blocks":[{"reason":"timeout","limit":2,"used":2.013095054,"needed":2.013095055}]}');
INSERT INTO events VALUES ('tree',1,1798287465120163728,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tree',2,1798287465121201174,'delegated','run-5ujhspoq5l','Job run-5ujhspoq5l of agent plain has the input: left','','{}');
INSERT INTO events VALUES ('run-5iztpdprdc',1,1798287465123944180,'queued','tree.fan_out','job run-5iztpdprdc is queued: the tree of job tree is running its tree.fan_out of 1.','','{}');
INSERT INTO events VALUES ('tree',3,1798287465123944180,'delegated','run-5iztpdprdc','Job run-5iztpdprdc of agent plain has the input: right','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',1,1798287465222370462,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',2,1798287465223644958,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',3,1798287465228381462,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',4,1798287465231145592,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',5,1798287465232177125,'tool_call','note','note {"step":1} ($0.001)','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',6,1798287465237079974,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',7,1798287465239491672,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',8,1798287465240611748,'tool_call','note','note {"step":2} ($0.001)','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',9,1798287465245243211,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',10,1798287465247628643,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('run-5ujhspoq5l',11,1798287465248570665,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('run-5iztpdprdc',2,1798287465322752446,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tree',4,1798287465324087238,'limit','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','','{"blocks":[{"reason":"max_cost","limit":"0.6","used":"0.603","needed":"0.603000001"}]}');
INSERT INTO events VALUES ('run-5iztpdprdc',3,1798287465324087238,'held','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','','{}');
INSERT INTO events VALUES ('loop',1,1798287465423315285,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('loop',2,1798287465424358135,'tool_call','note','note {} ($0.001)','','{}');
INSERT INTO events VALUES ('loop',3,1798287465429228006,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',4,1798287465431543635,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('loop',5,1798287465432633437,'tool_call','note','note {} ($0.001)','','{}');
INSERT INTO events VALUES ('loop',6,1798287465437487661,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',7,1798287465439720420,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('loop',8,1798287465440666247,'tool_call','note','note {} ($0.001)','','{}');
INSERT INTO events VALUES ('loop',9,1798287465445373083,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',10,1798287465446285962,'loop','repeats','Job loop is looping: it has called note {} in 3 steps, and learned nothing new.','','{"loop":{"detector":"repeats","count":3,"calls":["note {}"],"mark":"3"}}');
INSERT INTO events VALUES ('loop',11,1798287465446285962,'held','loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new. Answer it with continue or stop: bursar answer hold-t4iacibfmn continue','','{}');
INSERT INTO events VALUES ('approval',1,1798287465532711124,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('approval',2,1798287465533773084,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('approval',3,1798287465538486782,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('approval',4,1798287465540990869,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('approval',5,1798287465542051728,'held','approval','job approval is waiting: it wants to call send with {"step":1}. Answer it with approve or decline or stop: bursar answer hold-t4dsvkto4d approve','','{}');
INSERT INTO events VALUES ('unknown',1,1798287465635820118,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('unknown',2,1798287465636810068,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('unknown',3,1798287465641378668,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('unknown',4,1798287465643706401,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('unknown',5,1798287465645141544,'tool_call','lose','lose {"step":1}','','{}');
INSERT INTO events VALUES ('unknown',6,1798287465648669112,'held','unknown_outcome','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key jy42vgv2au6m55osrumf5pnv75). Answer it with happened or retry or stop: bursar answer hold-6f6iwrsqng happened','','{}');
INSERT INTO events VALUES ('account',1,1798287465740371710,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('account',2,1798287465741606869,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('account',3,1798287465746430238,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('account',4,1798287465748965820,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('account',5,1798287465750225221,'limit','account.monthly','job account is waiting: its account has spent $0.201 of account.monthly $0.20. Raise it: bursar accounts raise acme --monthly 0.41','','{"blocks":[{"reason":"account.monthly","limit":"0.2","used":"0.201","needed":"0.201000001"}]}');
INSERT INTO events VALUES ('gateway',1,1798287465782017151,'limit','max_cost','job gateway is waiting: it has spent $0.10 of max_cost $0.10. Raise it: bursar raise gateway --max-cost 0.20','','{"blocks":[{"reason":"max_cost","limit":"0.1","used":"0.1","needed":"0.100000001"}]}');
INSERT INTO events VALUES ('adjusted',1,1798287465784891717,'unpriced_model','unpriced','openai/unpriced has no price: its calls count as free, and no cost cap can stop them. Add it to model_prices in bursar.yml, or run bursar prices update.','','{}');
INSERT INTO events VALUES ('adjusted',2,1798287465813381099,'adjusted','','Step 1 cost $0.031, and not $0.00. from the invoice','operator (local)','{}');
INSERT INTO events VALUES ('background',1,1798287465822220894,'background','','Response resp_34 runs in the background. It keeps $0.10 reserved until a retrieval shows its end, and is charged that if none does within 1h.','','{}');
INSERT INTO events VALUES ('local-crashed',1,1798287466075152930,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('local-crashed',2,1798287466077110656,'tool_call','note','note {"step":0} ($0.001)','','{}');
INSERT INTO events VALUES ('local-crashed',3,1798287466087438953,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO holds VALUES ('hold-ja67d36sg3','local-forecast','forecast','','[{"reason":"max_cost","limit":"0.3","used":"0","needed":"0.403"}]','null','{"forecast":{"runs":1,"passed":1}}',1798287462369102968,0,'','');
INSERT INTO holds VALUES ('hold-7rkxf6hr3p','local-cost','budget','','[{"reason":"max_cost","limit":"0.2","used":"0.201","needed":"0.201000001"}]','null','{}',1798287462574620279,0,'','');
INSERT INTO holds VALUES ('hold-hplfaqqtpw','tokens','budget','','[{"reason":"max_tokens","limit":3000,"used":3000,"needed":3001}]','null','{}',1798287462804580424,0,'','');
INSERT INTO holds VALUES ('hold-ipzwisclvo','input','budget','','[{"reason":"max_input_tokens","limit":1000,"used":1000,"needed":1001}]','null','{}',1798287462906065860,0,'','');
INSERT INTO holds VALUES ('hold-6r5gpixo6c','timeout','budget','','[{"reason":"timeout","limit":2,"used":2.013095054,"needed":2.013095055}]','null','{}',1798287465006360326,0,'','');
INSERT INTO holds VALUES ('hold-mmdeuq4wvs','tree','budget','','[{"reason":"max_cost","limit":"0.6","used":"0.603","needed":"0.603000001"}]','null','{}',1798287465324087238,0,'','');
INSERT INTO holds VALUES ('hold-t4iacibfmn','loop','loop','','null','null','{"loop":{"detector":"repeats","count":3,"calls":["note {}"],"mark":"3"}}',1798287465446285962,0,'','');
INSERT INTO holds VALUES ('hold-t4dsvkto4d','approval','approval','','null','{"turn":2,"call":1,"tool":"send","arguments":"{\"step\":1}","idempotency_key":"els6xuz2senpfinhd7qblzywtb"}','{}',1798287465542051728,0,'','');
INSERT INTO holds VALUES ('hold-6f6iwrsqng','unknown','unknown_outcome','','null','{"turn":2,"call":1,"tool":"lose","arguments":"{\"step\":1}","idempotency_key":"jy42vgv2au6m55osrumf5pnv75","cause":"its process was killed (signal: killed)"}','{}',1798287465648669112,0,'','');
INSERT INTO holds VALUES ('hold-cw6cbzcgew','account','budget','acme','[{"reason":"account.monthly","limit":"0.2","used":"0.201","needed":"0.201000001"}]','null','{}',1798287465750225221,0,'','');
INSERT INTO holds VALUES ('hold-72kedq5aye','gateway','budget','','[{"reason":"max_cost","limit":"0.1","used":"0.1","needed":"0.100000001"}]','null','{}',1798287465782017151,0,'','');
INSERT INTO access_keys VALUES ('key-gujbuvglcc','04b2c64676b201281cff1e92e123cf8da269d85a834249ba107899049972fd7e','former','agent','null','',1798287461554007093,1798287461582256324);
INSERT INTO access_keys VALUES ('key-m4k2lobhb4','52bb0b9d69876274f20f223176ab0118e4790ef2e27372f959a3a38df7c27478','caller','agent','["caller"]','roomy',1798287461712047507,0);
INSERT INTO access_keys VALUES ('key-olqs5ih2dz','534125de141542e27a3668e21ce0ad7a4820c1a76d97a5d098b1c7df6eca3f1d','BURSAR_TOKEN','operator','null','',1798287462663455848,0);
INSERT INTO job_secrets VALUES ('78bf3dd2f3a14a34be18fcbcf852e10021724e463fef3470b4d05e4b7d2fd9b3','exec-2uyvz57zcf','');
INSERT INTO job_secrets VALUES ('66983fa9a6eb1b3a59346d13ba2bdf3121f2a4202f4ce1edf04bd1a6afdedda4','background','key-olqs5ih2dz');
INSERT INTO processes VALUES ('process-uhs6eixljh',1798287465880376885,1798287465878931125,1,'server','0a26e2e2c278');
INSERT INTO processes VALUES ('process-2lhadsuzsk',1798287465962250191,1798287465950849963,1,'','');
INSERT INTO settings VALUES ('tenant',2,'/FIXTURE/bursar.yml',1798287466162055428,'{"defaults":{"limits":{"tree":{"wait":"none"}},"spend":{"warn_share":-1}},"ceilings":{},"model_prices":{"dear":{"rates":{"input":"10","output":"100"}},"m":{"rates":{"input":"0","output":"100"},"max_output":4000}},"timeouts":{"reservation":240000000000},"notify":[{"name":"hook","format":"json"}]}');
INSERT INTO settings VALUES ('prices',1,'',1798287461419243775,'[{"id":"openai","models":[{"id":"updated","match":{"equals":"updated"},"prices":{"input_mtok":2000,"output_mtok":0}}]}]');
INSERT INTO settings VALUES ('clock_seen',6,'',1798287465825531971,'');
INSERT INTO runs VALUES ('session','','/FIXTURE/bursar.yml','openai-chat','session','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','session');
INSERT INTO runs VALUES ('past','','/FIXTURE/bursar.yml','openai-chat','past','','{"forecast":{"limits":{},"spend":{"forecast_min_runs":1},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','past');
INSERT INTO runs VALUES ('local-forecast','','/FIXTURE/bursar.yml','openai-chat','local-forecast','','{"forecast":{"limits":{},"spend":{"forecast_min_runs":1},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','local-forecast');
INSERT INTO runs VALUES ('local-cost','','/FIXTURE/bursar.yml','anthropic','local-cost','','{"cost":{"limits":{"max_cost_usd":"0.2"},"program":{"model":"anthropic/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','local-cost');
INSERT INTO runs VALUES ('tokens','','/FIXTURE/bursar.yml','gemini','tokens','','{"tokens":{"limits":{"max_tokens":3000},"program":{"model":"google/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','tokens');
INSERT INTO runs VALUES ('input','','/FIXTURE/bursar.yml','openai-responses','input','','{"input":{"limits":{"max_input_tokens":1000},"program":{"model":"openai/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','input');
INSERT INTO runs VALUES ('timeout','','/FIXTURE/bursar.yml','openai-chat','timeout','','{"timeout":{"limits":{"timeout":2},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','timeout');
INSERT INTO runs VALUES ('tree','','/FIXTURE/bursar.yml','openai-chat','tree','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}},"tree":{"limits":{"max_cost_usd":"0.6","tree":{"fan_out":1}},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}],"delegates":["plain"]}}}','tree');
INSERT INTO runs VALUES ('run-5ujhspoq5l','','/FIXTURE/bursar.yml','openai-chat','tree','','','left');
INSERT INTO runs VALUES ('run-5iztpdprdc','','/FIXTURE/bursar.yml','openai-chat','tree','','','right');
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
INSERT INTO turns VALUES ('run-5ujhspoq5l',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3138222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-5ujhspoq5l',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3139222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-5ujhspoq5l',3,3,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3230222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F325F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A327D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-5ujhspoq5l',4,4,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3231222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22646F6E65227D2C2266696E6973685F726561736F6E223A2273746F70227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-5iztpdprdc',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3232222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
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
INSERT INTO tool_calls VALUES ('session',1,1,'note','dtjrspnfrouy666lw3iv7j6oko','ok',1,1000000,1798287461948788905,1798287461961960568,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('session',2,1,'note','b7qioder3oymp3xp2ycjiuqenw','ok',1,1000000,1798287461965525559,1798287461970100639,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('session',3,1,'note','bptlefgfcyxetgyu5vmiv353zq','ok',1,1000000,1798287461973026378,1798287461977633250,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('past',1,1,'note','pke4ndjunmzcpcg7ydjya7gvt6','ok',1,1000000,1798287462160016698,1798287462176912574,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('past',2,1,'note','u3a44cagzrf6p56zckjr5wcgiy','ok',1,1000000,1798287462181335651,1798287462186001736,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('past',3,1,'note','6btcw4zkoujht4eq3dxje4yssi','ok',1,1000000,1798287462188894695,1798287462193939145,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('local-cost',1,1,'note','ye5kg6pis4qusbigisbdsfycrv','ok',1,1000000,1798287462561291101,1798287462570941166,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tokens',1,1,'note','ighzue22bn7p2ftzfnmvvt52dz','ok',1,1000000,1798287462790399199,1798287462795260629,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tokens',2,1,'note','vg2vceqmhpgbyy3s7pipafnx46','ok',1,1000000,1798287462798372445,1798287462803548041,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('input',1,1,'note','riohpavhvcwovwk3np5faolaln','ok',1,1000000,1798287462894043993,1798287462898019488,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('input',2,1,'note','oz2hgwx27b7uxb3gwfgv65eqib','ok',1,1000000,1798287462900930760,1798287462905039697,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('timeout',1,1,'note','2elzqaxcfqyyclukmfkxm2l23a','ok',1,1000000,1798287462997605224,1798287463001533995,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tree',1,1,'delegate','u3e3wmloe47lhxp32oky6mryte','delegated',1,0,1798287465121201174,1798287465121201174,'run-5ujhspoq5l',0);
INSERT INTO tool_calls VALUES ('tree',1,2,'delegate','awuvxsvbc3r7hkp5qlpf7j4ey7','delegated',1,0,1798287465123944180,1798287465123944180,'run-5iztpdprdc',0);
INSERT INTO tool_calls VALUES ('run-5ujhspoq5l',1,1,'note','2tj7jsfu4anvacbcjfsete3set','ok',1,1000000,1798287465223644958,1798287465228381462,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('run-5ujhspoq5l',2,1,'note','ytdtiyd4w75c74rtrfriikeygn','ok',1,1000000,1798287465232177125,1798287465237079974,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('run-5ujhspoq5l',3,1,'note','vqigchoj6ewnhfcnwo35v5apb7','ok',1,1000000,1798287465240611748,1798287465245243211,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('loop',1,1,'note','zf7nsbtuz2betupyctrztlyxjf','ok',1,1000000,1798287465424358135,1798287465429228006,'{}
',0);
INSERT INTO tool_calls VALUES ('loop',2,1,'note','hs43nz27an55e3zllglgma3tyj','ok',1,1000000,1798287465432633437,1798287465437487661,'{}
',0);
INSERT INTO tool_calls VALUES ('loop',3,1,'note','lonksirhbyet27hnluictnskvf','ok',1,1000000,1798287465440666247,1798287465445373083,'{}
',0);
INSERT INTO tool_calls VALUES ('approval',1,1,'note','rqtbqsc72qomomkicfm4fr3h7z','ok',1,1000000,1798287465533773084,1798287465538486782,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('approval',2,1,'send','els6xuz2senpfinhd7qblzywtb','held',0,0,1798287465542051728,1798287465542051728,'',0);
INSERT INTO tool_calls VALUES ('unknown',1,1,'note','imz3p2d5ibmdetb54fgxljhvpy','ok',1,1000000,1798287465636810068,1798287465641378668,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('unknown',2,1,'lose','jy42vgv2au6m55osrumf5pnv75','started',1,0,1798287465645141544,1798287465645141544,'',0);
INSERT INTO tool_calls VALUES ('account',1,1,'note','2ccxstnklkmcphmjdywjpx57kc','ok',1,1000000,1798287465741606869,1798287465746430238,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('local-crashed',1,1,'note','u25cdog6us3f7g63qa37srg4pb','ok',1,1000000,1798287466077110656,1798287466087438953,'{"step":0}
',0);
INSERT INTO adjustments VALUES ('adjusted',1,1,1798287465813381099,31000000,'operator (local)','from the invoice');
INSERT INTO funds VALUES ('account:acme','{"set":{"monthly_usd":"0.2"}}',1798287525750225221,201000000,1798287420000000000,1798287465740371710,0,0,0,0);
INSERT INTO funds VALUES ('account:roomy','{"set":{"monthly_usd":"77"}}',0,100000000,1798287420000000000,1798287465779998953,0,0,0,0);
INSERT INTO funds VALUES ('agent:default','{}',0,31000000,1798287420000000000,1798287465813381099,0,0,2,2);
INSERT INTO funds VALUES ('agent:plain','{}',0,1913000000,1798287420000000000,1798287461947098360,0,0,2,2);
INSERT INTO funds VALUES ('tenant','{}',0,3353000000,1798287420000000000,1798287461947098359,0,0,0,0);
INSERT INTO funds VALUES ('agent:forecast','{}',0,403000000,1798287420000000000,1798287462158461740,0,0,0,1);
INSERT INTO funds VALUES ('agent:cost','{}',0,201000000,1798287420000000000,1798287462559801470,0,0,0,0);
INSERT INTO funds VALUES ('agent:tokens','{}',0,202000000,1798287420000000000,1798287462788168138,0,0,0,0);
INSERT INTO funds VALUES ('agent:input','{}',0,202000000,1798287420000000000,1798287462893148346,0,0,0,0);
INSERT INTO funds VALUES ('agent:timeout','{}',0,201000000,1798287420000000000,1798287462996650348,0,0,0,0);
INSERT INTO funds VALUES ('agent:tree','{}',0,100000000,1798287420000000000,1798287465120163728,0,0,0,0);
INSERT INTO funds VALUES ('agent:caller','{"defined":{"daily_usd":"0.1"},"alarmed":[{"limit":0,"until":0,"spent":false},{"limit":100000000,"until":1798329600000000000,"spent":true},{"limit":0,"until":0,"spent":false}]}',0,100000000,1798287420000000000,1798287465779998952,0,0,0,0);
INSERT INTO openings VALUES ('account:acme',1798287420000000000,0);
INSERT INTO openings VALUES ('account:roomy',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:caller',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:cost',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:default',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:forecast',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:input',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:plain',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:timeout',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:tokens',1798287420000000000,0);
INSERT INTO openings VALUES ('agent:tree',1798287420000000000,0);
INSERT INTO openings VALUES ('tenant',1798287420000000000,0);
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
INSERT INTO outcomes VALUES ('default',1798287465784891717,'adjusted',1,500,0,1000,31000000,2230480,'',0);
INSERT INTO outcomes VALUES ('forecast',1798287462047406371,'past',4,2000,0,4000,403000000,44153586,'',0);
INSERT INTO outcomes VALUES ('plain',1798287461831008128,'session',4,2000,0,4000,403000000,39304319,'',0);
INSERT INTO outcomes VALUES ('plain',1798287465121201174,'run-5ujhspoq5l',4,2000,0,4000,403000000,31696753,'',0);
INSERT INTO alarms VALUES (1,1798287465779998952,'fleet_spent','fleet.daily','caller','Agent caller has spent $0.10 of fleet.daily $0.10, so no new job starts before 2026-12-27 00:00 UTC. To raise it for this window: bursar fleet raise --agent caller --daily 0.20','agent:caller daily {{100000000 1798329600000000000 } true}');
INSERT INTO outbox VALUES ('msg_o4lggdrng3t4hqyza642rvs33w','hook',1798287462369102969,1798287463414406442,1,'local-forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that.','{"topic":"hold","kind":"forecast","reason":"forecast","agent":"forecast","job":"local-forecast","hold":"hold-ja67d36sg3","answers":["continue","stop"],"command":"bursar raise local-forecast --max-cost 0.60"}');
INSERT INTO outbox VALUES ('msg_yjkdt2v3nuxzjl2o6gzdfvfnez','hook',1798287462574620280,1798287463613941864,1,'local-cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"cost","job":"local-cost","hold":"hold-7rkxf6hr3p","answers":["continue","stop"],"command":"bursar raise local-cost --max-cost 0.41"}');
INSERT INTO outbox VALUES ('msg_5uciqhirxele4pwvlg5ognihr2','hook',1798287462804580425,1798287465670374437,1,'tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000.','{"topic":"hold","kind":"budget","reason":"max_tokens","agent":"tokens","job":"tokens","hold":"hold-hplfaqqtpw","answers":["continue","stop"],"command":"bursar raise tokens --max-tokens 6000"}');
INSERT INTO outbox VALUES ('msg_uctd5lebk2yxng5pec2mz6gyi5','hook',1798287462906065861,1798287466827768965,1,'input','job input is waiting: it has spent 1,000 of max_input_tokens 1,000.','{"topic":"hold","kind":"budget","reason":"max_input_tokens","agent":"input","job":"input","hold":"hold-ipzwisclvo","answers":["continue","stop"],"command":"bursar raise input --max-input-tokens 2000"}');
INSERT INTO outbox VALUES ('msg_dw7gjctyfitmp76pkxtqrezf2s','hook',1798287465006360327,1798287465006360327,0,'timeout','job timeout is waiting: it has been active for 2s of timeout 2s.','{"topic":"hold","kind":"budget","reason":"timeout","agent":"timeout","job":"timeout","hold":"hold-6r5gpixo6c","answers":["continue","stop"],"command":"bursar raise timeout --timeout 4s"}');
INSERT INTO outbox VALUES ('msg_sxidjfpksv6fnlgymqfmoc4i3y','hook',1798287465324087239,1798287465324087239,0,'tree','job tree is waiting: it has spent $0.603 of max_cost $0.60.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"tree","job":"tree","hold":"hold-mmdeuq4wvs","answers":["continue","stop"],"command":"bursar raise tree --max-cost 1.30"}');
INSERT INTO outbox VALUES ('msg_e326qpqigv3m2oluqyz5ooo4qi','hook',1798287465446285963,1798287465446285963,0,'loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new.','{"topic":"hold","kind":"loop","reason":"loop","agent":"plain","job":"loop","hold":"hold-t4iacibfmn","answers":["continue","stop"],"command":"bursar answer hold-t4iacibfmn continue"}');
INSERT INTO outbox VALUES ('msg_enorbnxc4roubiwvchhs7qzoc6','hook',1798287465542051729,1798287465542051729,0,'approval','job approval is waiting: it wants to call send with {"step":1}.','{"topic":"hold","kind":"approval","reason":"approval","agent":"plain","job":"approval","hold":"hold-t4dsvkto4d","answers":["approve","decline","stop"],"command":"bursar answer hold-t4dsvkto4d approve"}');
INSERT INTO outbox VALUES ('msg_3cfnhsqpgy77qa6gmwsjpednzz','hook',1798287465648669113,1798287465648669113,0,'unknown','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key jy42vgv2au6m55osrumf5pnv75).','{"topic":"hold","kind":"unknown_outcome","reason":"unknown_outcome","agent":"plain","job":"unknown","hold":"hold-6f6iwrsqng","answers":["happened","retry","stop"],"command":"bursar answer hold-6f6iwrsqng happened"}');
INSERT INTO outbox VALUES ('msg_ycurma75zrmulzt47scjxuh2n7','hook',1798287465750225222,1798287465750225222,0,'account','job account is waiting: its account has spent $0.201 of account.monthly $0.20.','{"topic":"hold","kind":"budget","reason":"account.monthly","agent":"plain","account":"acme","job":"account","hold":"hold-cw6cbzcgew","answers":["continue","stop"],"command":"bursar accounts raise acme --monthly 0.41"}');
INSERT INTO outbox VALUES ('msg_qusgldahrab4g335tehphsjm4a','hook',1798287465779998954,1798287465779998954,0,'','Agent caller has spent $0.10 of fleet.daily $0.10, so no new job starts before 2026-12-27 00:00 UTC. To raise it for this window: bursar fleet raise --agent caller --daily 0.20','{"topic":"alarm","kind":"fleet_spent","reason":"fleet.daily","agent":"caller","alarm":1,"command":"bursar alarms"}');
INSERT INTO outbox VALUES ('msg_3fah37x3v3sin6jnpzrhwa32ky','hook',1798287465782017152,1798287465782017152,0,'gateway','job gateway is waiting: it has spent $0.10 of max_cost $0.10.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"caller","account":"roomy","job":"gateway","hold":"hold-72kedq5aye","answers":["continue","stop"],"command":"bursar raise gateway --max-cost 0.20"}');
INSERT INTO receivers VALUES ('hook','process-uhs6eixljh','',0,1798287473827768965,4,'it answered 503 Service Unavailable');
INSERT INTO idle_texts VALUES ('session',1798287461980469445);
INSERT INTO idle_texts VALUES ('past',1798287462196953163);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('bursar_migrations',2);
INSERT INTO sqlite_sequence VALUES ('river_job',16);
INSERT INTO sqlite_sequence VALUES ('river_notification',14);
COMMIT;
