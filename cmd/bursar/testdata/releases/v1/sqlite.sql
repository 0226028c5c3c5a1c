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
INSERT INTO bursar_migrations VALUES (1,0,1,'2026-12-26 10:40:03');
INSERT INTO bursar_migrations VALUES (2,1,1,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',1,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',2,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',3,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',4,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',5,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',6,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',7,'2026-12-26 10:40:03');
INSERT INTO river_migration VALUES ('main',8,'2026-12-26 10:40:03');
INSERT INTO river_notification VALUES (1,'2026-12-26 10:40:04.829','{"queue": "process-schdejddnl"}','river_insert');
INSERT INTO river_notification VALUES (2,'2026-12-26 10:40:05.373','{"queue": "process-2pneghun74"}','river_insert');
INSERT INTO river_notification VALUES (3,'2026-12-26 10:40:05.991','{"queue": "process-ra7ansipgz"}','river_insert');
INSERT INTO river_notification VALUES (4,'2026-12-26 10:40:06.361','{"queue": "process-wcbtu53dh7"}','river_insert');
INSERT INTO river_notification VALUES (5,'2026-12-26 10:40:06.926','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (6,'2026-12-26 10:40:07.182','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (7,'2026-12-26 10:40:07.379','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (8,'2026-12-26 10:40:09.564','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (9,'2026-12-26 10:40:09.708','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (10,'2026-12-26 10:40:10.013','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (11,'2026-12-26 10:40:10.188','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (12,'2026-12-26 10:40:10.521','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (13,'2026-12-26 10:40:10.779','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (14,'2026-12-26 10:40:10.940','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (15,'2026-12-26 10:40:11.793','{"queue": "server"}','river_insert');
INSERT INTO river_notification VALUES (16,'2026-12-26 10:40:12.098','{"queue": "process-vodyinusmj"}','river_insert');
INSERT INTO river_queue VALUES ('process-xamejrpz6j','2026-12-26 10:40:04.492',X'0C',NULL,'2026-12-26 10:40:04.492');
INSERT INTO river_queue VALUES ('process-schdejddnl','2026-12-26 10:40:04.794',X'0C',NULL,'2026-12-26 10:40:04.794');
INSERT INTO river_queue VALUES ('process-2pneghun74','2026-12-26 10:40:05.365',X'0C',NULL,'2026-12-26 10:40:05.365');
INSERT INTO river_queue VALUES ('process-ra7ansipgz','2026-12-26 10:40:05.970',X'0C',NULL,'2026-12-26 10:40:05.970');
INSERT INTO river_queue VALUES ('process-wcbtu53dh7','2026-12-26 10:40:06.330',X'0C',NULL,'2026-12-26 10:40:06.330');
INSERT INTO river_queue VALUES ('server','2026-12-26 10:40:06.900',X'0C',NULL,'2026-12-26 10:40:06.900');
INSERT INTO river_queue VALUES ('process-vodyinusmj','2026-12-26 10:40:12.069',X'0C',NULL,'2026-12-26 10:40:12.069');
INSERT INTO river_job VALUES (15,X'CC13376A6F62677175657565645765706F63681331',0,NULL,NULL,'2026-12-26 10:40:11.789',NULL,NULL,'bursar_advance',1,X'CC26C71272697665723A756E697175655F6E6F6E6365C71032613334616131343165613234366336',1,'server','available','2026-12-26 10:40:11.789',X'0B',NULL,NULL);
INSERT INTO river_job VALUES (16,X'CC1B376A6F62C70D6C6F63616C2D637261736865645765706F63681331',1,'2026-12-26 10:40:12.186',X'CB1FC71D766D5F323032365F31325F32365431305F34305F31325F303638383132','2026-12-26 10:40:12.097',NULL,NULL,'bursar_advance',1,X'CC26C71272697665723A756E697175655F6E6F6E6365C71037313537333932336663376462346336',1,'process-vodyinusmj','running','2026-12-26 10:40:12.097',X'0B',NULL,NULL);
INSERT INTO jobs VALUES ('exec-rrzpur2nwf','default','exec','','','',1798281604504035816,'','','',0,0,0,'completed','','','{"limits":{"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',0,1798281604562946776,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,58910960,0,1798281604504035816,1,0,0,0,0,0,0,0,0,0,0,0,2);
INSERT INTO jobs VALUES ('session','plain','run','','','s',1798281604811479754,'','','',0,0,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798281605092715263,'',0,0,'process-schdejddnl',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,171320558,0,1798281605092715263,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('past','forecast','run','','','',1798281605372332745,'','','',0,0,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1,"forecast_min_runs":1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798281605665789146,'',0,0,'process-2pneghun74',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,189145600,0,1798281605665789146,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('local-forecast','forecast','run','','','',1798281605976201287,'','','',0,0,1,'waiting','forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that. Raise it: bursar raise local-forecast --max-cost 0.60','{"limits":{"max_steps":50,"max_cost_usd":"0.3","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1,"forecast_min_runs":1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'process-ra7ansipgz',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281606039194952,0,0,0,0,0,0,0,0,0,0,0,0,0,30736313,0,1798281606039194952,1,0,0,0,1,4,0,0,0,0,0,1,4);
INSERT INTO jobs VALUES ('local-cost','cost','run','','','',1798281606349388235,'','','',0,0,1,'waiting','max_cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20. Raise it: bursar raise local-cost --max-cost 0.41','{"limits":{"max_steps":50,"max_cost_usd":"0.2","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'process-wcbtu53dh7',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281606539214117,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,91204565,0,1798281606539214117,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('tokens','tokens','run','','key-yv7eejama2','',1798281606920231793,'','','',0,0,1,'waiting','max_tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000. Raise it: bursar raise tokens --max-tokens 6000','{"limits":{"max_steps":50,"max_tokens":3000,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281607159222640,2,1000,0,0,2000,202000000,0,0,0,0,0,0,0,131228111,0,1798281607159222640,1,0,0,0,1,0,500,1000,101000000,2,2,7,11);
INSERT INTO jobs VALUES ('input','input','run','','key-yv7eejama2','',1798281607177623728,'','','',0,0,1,'waiting','max_input_tokens','job input is waiting: it has spent 1,000 of max_input_tokens 1,000. Raise it: bursar raise input --max-input-tokens 2000','{"limits":{"max_steps":50,"max_input_tokens":1000,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281607339061425,2,1000,0,0,2000,202000000,0,0,0,0,0,0,0,104662645,0,1798281607339061425,1,0,0,0,1,0,500,1000,101000000,2,2,7,11);
INSERT INTO jobs VALUES ('timeout','timeout','run','','key-yv7eejama2','',1798281607371245523,'','','',0,0,1,'waiting','timeout','job timeout is waiting: it has been active for 2.1s of timeout 2s. Raise it: bursar raise timeout --timeout 4s','{"limits":{"max_steps":50,"timeout":2,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281609538172479,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,2070010455,0,1798281609538172479,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('tree','tree','run','','key-yv7eejama2','',1798281609563089465,'','','',0,0,1,'waiting','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','{"limits":{"max_steps":50,"max_cost_usd":"0.6","max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":1}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',2,5,7500,503000000,0,0,0,3,0,0,1,1,0,1,0,1798281610151421092,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,332190889,0,1798281609726582919,1,0,0,0,0,0,500,1000,100000000,1,1,4,26);
INSERT INTO jobs VALUES ('run-qknqdhtj43','plain','run','','key-yv7eejama2','',1798281609697475970,'tree','tree','',1,1,1,'completed','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,1798281610001612720,'',0,0,'server',1,0,'',0,'done',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,4,2000,0,0,4000,403000000,0,0,0,0,0,0,0,230389722,0,1798281610001612720,1,0,0,0,0,0,500,1000,100000000,4,4,11,17);
INSERT INTO jobs VALUES ('run-7sjmfdex5i','plain','run','','key-yv7eejama2','',1798281609720607456,'tree','tree','',1,1,1,'waiting','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,0,0,1798281610151421092,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,50535267,0,1798281610151421092,1,0,0,0,0,0,500,1000,100000000,1,1,3,9);
INSERT INTO jobs VALUES ('loop','plain','run','','key-yv7eejama2','',1798281610187602766,'','','',0,0,1,'waiting','loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new. Answer it with continue or stop: bursar answer hold-rfvphfdz5n continue','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281610489147141,3,1500,0,0,3000,303000000,0,0,0,0,0,0,0,251020935,0,1798281610489147141,1,0,0,0,0,8,500,1000,101000000,3,3,11,15);
INSERT INTO jobs VALUES ('approval','plain','run','','key-yv7eejama2','',1798281610519780358,'','','',0,0,1,'waiting','approval','job approval is waiting: it wants to call send with {"step":1}. Answer it with approve or decline or stop: bursar answer hold-eoef7udmtw approve','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281610735111155,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,103307443,0,1798281610735111155,1,0,0,0,0,0,500,1000,100000000,2,2,5,9);
INSERT INTO jobs VALUES ('unknown','plain','run','','key-yv7eejama2','',1798281610767253776,'','','',0,0,1,'waiting','unknown_outcome','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key o4tqa37eknq6yrlxdyw2jeistg). Answer it with happened or retry or stop: bursar answer hold-2keye2u6ah happened','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281610926575796,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,87306376,0,1798281610926575796,1,0,0,0,0,0,500,1000,100000000,2,2,6,10);
INSERT INTO jobs VALUES ('account','plain','run','acme','key-yv7eejama2','',1798281610937836176,'','','',0,0,1,'waiting','account.monthly','job account is waiting: its account has spent $0.201 of account.monthly $0.20. Raise it: bursar accounts raise acme --monthly 0.41','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',0,0,'server',1,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281611150003655,2,1000,0,0,2000,201000000,0,0,0,0,0,0,0,106678290,0,1798281611150003655,1,0,0,0,0,0,500,1000,100000000,2,2,5,10);
INSERT INTO jobs VALUES ('gateway','caller','gateway','roomy','key-o7il72ngbc','',1798281611156653773,'','','',0,0,0,'waiting','max_cost','job gateway is waiting: it has spent $0.10 of max_cost $0.10. Raise it: bursar raise gateway --max-cost 0.20','{"limits":{"max_steps":50,"max_cost_usd":"0.1","tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1},"fleet":{"daily_usd":"0.1"}}',0,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,3,0,0,0,0,0,1,0,1798281611180207458,1,500,0,0,1000,100000000,0,0,0,0,0,0,0,23553685,0,1798281611180207458,1,0,0,0,1,0,500,1000,100000000,1,1,1,3);
INSERT INTO jobs VALUES ('adjusted','default','gateway','','key-yv7eejama2','',1798281611189568109,'','','',0,0,0,'completed','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',0,1798281611224845121,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,500,0,0,1000,31000000,0,1,0,0,0,0,0,35277012,0,1798281611217337280,1,0,0,0,0,0,500,1000,0,1,1,2,4);
INSERT INTO jobs VALUES ('background','default','gateway','','key-yv7eejama2','',1798281611358806731,'','','',0,0,0,'running','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',1798285211358806731,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,2117,1000,100000000,0,0,1798281611367772690,1798281611367772690,1,1,0,0,0,0,0,0,0,1,0,1,3);
INSERT INTO jobs VALUES ('queued','plain','run','','key-yv7eejama2','',1798281611785273966,'','','',0,0,1,'queued','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',1798281626785273966,0,'',1798281611785273966,0,'server',1,15,'',0,'',0,0,0,0,0,0,0,1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1798281611785273966,0,1,0,0,0,0,0,0,0,0,0,0,1);
INSERT INTO jobs VALUES ('local-crashed','plain','run','','','',1798281612093578391,'','','',0,0,1,'running','','','{"limits":{"max_steps":50,"max_output_tokens":8000,"max_tool_calls":64,"tool_result_tokens":20000,"tool_tokens":8000,"startup_tokens":4000,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"wait","reserve":"last_call","on_unpriced":"estimate","on_loop":"wait","spend":{"warn_share":-1},"assumed":{"memory_mb":2048,"pids":512,"cpus":2},"on_unknown":"wait"}',0,0,'',1798281612093578391,0,'process-vodyinusmj',1,16,'process-vodyinusmj',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,1,500,0,0,1000,101000000,0,0,1,1228,4000,400000000,0,0,1798281612190810851,1798281612271063489,1,1,0,0,0,0,500,1000,101000000,2,1,3,7);
INSERT INTO jobs VALUES ('lost','default','gateway','','key-yv7eejama2','',1798281612328290878,'','','',0,0,0,'running','','','{"limits":{"max_steps":50,"tree":{"children":500,"depth":10,"fan_out":100}},"on_budget":"fail","reserve":"last_call","on_unpriced":"estimate","on_loop":"report","spend":{"warn_share":-1}}',1798285212328290878,0,'',0,0,'',0,0,'',0,'',0,0,0,0,0,0,0,2,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1,2125,1000,100000000,0,0,1798281612328290878,1798281612328290878,1,1,0,0,0,0,0,0,0,1,0,0,1);
INSERT INTO reservations VALUES ('background',1,1798281611367772690,'key-yv7eejama2','openai','openai-responses','m','',2117,1000,100000000,0,0);
INSERT INTO reservations VALUES ('local-crashed',2,1798281612271063489,'','local','openai-chat','m','process-vodyinusmj',1228,4000,400000000,0,0);
INSERT INTO reservations VALUES ('lost',1,1798281612328290878,'key-yv7eejama2','openai','openai-chat','m','process-5cl7pprtdi',2125,1000,100000000,0,0);
INSERT INTO backgrounds VALUES ('background',1,1798281611367772690,'key-yv7eejama2','openai','openai-responses','m','process-iyc54jzake',2117,1000,100000000,0,0,'resp_34','sim-34','',69);
INSERT INTO steps VALUES ('session',1,1798281604936155966,'','local','openai-chat','m',1,1798281604946247370,'','sim-1',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',2,1798281604974321372,'','local','openai-chat','m',2,1798281604983197760,'','sim-2',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',3,1798281605028554575,'','local','openai-chat','m',3,1798281605034246846,'','sim-3',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('session',4,1798281605076535019,'','local','openai-chat','m',4,1798281605086926449,'','sim-4',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',1,1798281605497459024,'','local','openai-chat','m',1,1798281605512615922,'','sim-5',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',2,1798281605552474591,'','local','openai-chat','m',2,1798281605560343456,'','sim-6',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',3,1798281605621003220,'','local','openai-chat','m',3,1798281605624163317,'','sim-7',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('past',4,1798281605648707488,'','local','openai-chat','m',4,1798281605653893077,'','sim-8',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('local-cost',1,1798281606467620517,'','anthropic','anthropic','m',1,1798281606481526443,'','sim-9',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('local-cost',2,1798281606514275893,'','anthropic','anthropic','m',2,1798281606520914969,'','sim-10',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tokens',1,1798281607049669237,'key-yv7eejama2','google','gemini','m',1,1798281607070116256,'','sim-11',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tokens',2,1798281607115672002,'key-yv7eejama2','google','gemini','m',2,1798281607121166644,'','sim-12',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('input',1,1798281607253040795,'key-yv7eejama2','openai','openai-responses','m',1,1798281607256798487,'','sim-13',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('input',2,1798281607284793073,'key-yv7eejama2','openai','openai-responses','m',2,1798281607293030455,'','sim-14',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('timeout',1,1798281607478957520,'key-yv7eejama2','local','openai-chat','m',1,1798281607484064051,'','sim-15',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('timeout',2,1798281607520404134,'key-yv7eejama2','local','openai-chat','m',2,1798281609530799318,'','sim-16',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('tree',1,1798281609688936121,'key-yv7eejama2','local','openai-chat','m',1,1798281609694695369,'','sim-17',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-qknqdhtj43',1,1798281609789853605,'key-yv7eejama2','local','openai-chat','m',1,1798281609794534727,'','sim-18',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-qknqdhtj43',2,1798281609838323665,'key-yv7eejama2','local','openai-chat','m',2,1798281609846564207,'','sim-19',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-qknqdhtj43',3,1798281609888471184,'key-yv7eejama2','local','openai-chat','m',3,1798281609901596845,'','sim-20',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-qknqdhtj43',4,1798281609981225999,'key-yv7eejama2','local','openai-chat','m',4,1798281609991726732,'','sim-21',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('run-7sjmfdex5i',1,1798281610129857483,'key-yv7eejama2','local','openai-chat','m',1,1798281610137086196,'','sim-22',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',1,1798281610255513582,'key-yv7eejama2','local','openai-chat','m',1,1798281610265554295,'','sim-23',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',2,1798281610335865721,'key-yv7eejama2','local','openai-chat','m',2,1798281610354474682,'','sim-24',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('loop',3,1798281610427216294,'key-yv7eejama2','local','openai-chat','m',3,1798281610434619424,'','sim-25',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('approval',1,1798281610654329958,'key-yv7eejama2','local','openai-chat','m',1,1798281610661768904,'','sim-26',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('approval',2,1798281610688213556,'key-yv7eejama2','local','openai-chat','m',2,1798281610719112276,'','sim-27',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('unknown',1,1798281610852670128,'key-yv7eejama2','local','openai-chat','m',1,1798281610863760736,'','sim-28',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('unknown',2,1798281610898987764,'key-yv7eejama2','local','openai-chat','m',2,1798281610902092816,'','sim-29',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('account',1,1798281611052656561,'key-yv7eejama2','local','openai-chat','m',1,1798281611061488776,'acme','sim-30',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('account',2,1798281611098305989,'key-yv7eejama2','local','openai-chat','m',2,1798281611123234409,'acme','sim-31',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('gateway',1,1798281611156653773,'key-o7il72ngbc','openai','openai-chat','m',1,1798281611169455506,'roomy','sim-32',500,0,0,1000,100000000,100000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO steps VALUES ('adjusted',1,1798281611189568109,'key-yv7eejama2','openai','openai-chat','unpriced',1,1798281611217337280,'','sim-33',500,0,0,1000,0,0,'reported',0,1,0,'','[{"model":"openai/unpriced","unit":"input","count":500,"usd_per_million":"0"},{"model":"openai/unpriced","unit":"output","count":1000,"usd_per_million":"0"}]');
INSERT INTO steps VALUES ('local-crashed',1,1798281612220834422,'','local','openai-chat','m',1,1798281612233763170,'','sim-35',500,0,0,1000,100000000,400000000,'reported',0,0,0,'','[{"model":"m","unit":"input","count":500,"usd_per_million":"0"},{"model":"m","unit":"output","count":1000,"usd_per_million":"100"}]');
INSERT INTO events VALUES ('session',1,1798281604946247370,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('session',2,1798281604954693923,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('session',3,1798281604969947195,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('session',4,1798281604983197760,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('session',5,1798281604987667140,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('session',6,1798281605009210450,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('session',7,1798281605034246846,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('session',8,1798281605043083867,'tool_call','note','note {"step":2}','','{}');
INSERT INTO events VALUES ('session',9,1798281605070453036,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('session',10,1798281605086926449,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('session',11,1798281605092715263,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('past',1,1798281605512615922,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('past',2,1798281605520630434,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('past',3,1798281605550164116,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('past',4,1798281605560343456,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('past',5,1798281605567486870,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('past',6,1798281605617091056,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('past',7,1798281605624163317,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('past',8,1798281605627159403,'tool_call','note','note {"step":2}','','{}');
INSERT INTO events VALUES ('past',9,1798281605646513114,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('past',10,1798281605653893077,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('past',11,1798281605665789146,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('local-forecast',1,1798281606039194952,'held','forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that. Raise it: bursar raise local-forecast --max-cost 0.60','','{"blocks":[{"reason":"max_cost","limit":"0.3","used":"0","needed":"0.403"}]}');
INSERT INTO events VALUES ('local-cost',1,1798281606481526443,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('local-cost',2,1798281606491572253,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('local-cost',3,1798281606509462342,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('local-cost',4,1798281606520914969,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('local-cost',5,1798281606539214117,'limit','max_cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20. Raise it: bursar raise local-cost --max-cost 0.41','','{"blocks":[{"reason":"max_cost","limit":"0.2","used":"0.201","needed":"0.201000001"}]}');
INSERT INTO events VALUES ('tokens',1,1798281607070116256,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tokens',2,1798281607076200374,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('tokens',3,1798281607104826821,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('tokens',4,1798281607121166644,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('tokens',5,1798281607129431446,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('tokens',6,1798281607155530374,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('tokens',7,1798281607159222640,'limit','max_tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000. Raise it: bursar raise tokens --max-tokens 6000','','{"blocks":[{"reason":"max_tokens","limit":3000,"used":3000,"needed":3001}]}');
INSERT INTO events VALUES ('input',1,1798281607256798487,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('input',2,1798281607261262112,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('input',3,1798281607281265235,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('input',4,1798281607293030455,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('input',5,1798281607298777624,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('input',6,1798281607333175682,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('input',7,1798281607339061425,'limit','max_input_tokens','job input is waiting: it has spent 1,000 of max_input_tokens 1,000. Raise it: bursar raise input --max-input-tokens 2000','','{"blocks":[{"reason":"max_input_tokens","limit":1000,"used":1000,"needed":1001}]}');
INSERT INTO events VALUES ('timeout',1,1798281607484064051,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('timeout',2,1798281607487265121,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('timeout',3,1798281607516820231,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('timeout',4,1798281609530799318,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('timeout',5,1798281609538172479,'limit','timeout','job timeout is waiting: it has been active for 2.1s of timeout 2s. Raise it: bursar raise timeout --timeout 4s','','{"blocks":[{"reason":"timeout","limit":2,"used":2.070010455,"needed":2.070010456}]}');
INSERT INTO events VALUES ('tree',1,1798281609694695369,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tree',2,1798281609697475970,'delegated','run-qknqdhtj43','Job run-qknqdhtj43 of agent plain has the input: left','','{}');
INSERT INTO events VALUES ('run-7sjmfdex5i',1,1798281609720607456,'queued','tree.fan_out','job run-7sjmfdex5i is queued: the tree of job tree is running its tree.fan_out of 1.','','{}');
INSERT INTO events VALUES ('tree',3,1798281609720607456,'delegated','run-7sjmfdex5i','Job run-7sjmfdex5i of agent plain has the input: right','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',1,1798281609794534727,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',2,1798281609810366587,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',3,1798281609836279624,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',4,1798281609846564207,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',5,1798281609852276635,'tool_call','note','note {"step":1}','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',6,1798281609882726802,'tool_result','ok','note: ok: {"step":1} ','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',7,1798281609901596845,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',8,1798281609914082051,'tool_call','note','note {"step":2}','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',9,1798281609949946406,'tool_result','ok','note: ok: {"step":2} ','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',10,1798281609991726732,'step','','Step 4: 500 tokens in, 1,000 out, $0.10; $0.403 so far.','','{}');
INSERT INTO events VALUES ('run-qknqdhtj43',11,1798281610001612720,'ended','','It has its answer.','','{}');
INSERT INTO events VALUES ('run-7sjmfdex5i',2,1798281610137086196,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('tree',4,1798281610151421092,'limit','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','','{"blocks":[{"reason":"max_cost","limit":"0.6","used":"0.603","needed":"0.603000001"}]}');
INSERT INTO events VALUES ('run-7sjmfdex5i',3,1798281610151421092,'held','max_cost','job tree is waiting: it has spent $0.603 of max_cost $0.60. Raise it: bursar raise tree --max-cost 1.30','','{}');
INSERT INTO events VALUES ('loop',1,1798281610265554295,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('loop',2,1798281610283274894,'tool_call','note','note {}','','{}');
INSERT INTO events VALUES ('loop',3,1798281610318709907,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',4,1798281610354474682,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('loop',5,1798281610362796365,'tool_call','note','note {}','','{}');
INSERT INTO events VALUES ('loop',6,1798281610410556182,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',7,1798281610434619424,'step','','Step 3: 500 tokens in, 1,000 out, $0.10; $0.302 so far.','','{}');
INSERT INTO events VALUES ('loop',8,1798281610443026103,'tool_call','note','note {}','','{}');
INSERT INTO events VALUES ('loop',9,1798281610466206377,'tool_result','ok','note: ok: {} ','','{}');
INSERT INTO events VALUES ('loop',10,1798281610489147141,'loop','repeats','Job loop is looping: it has called note {} in 3 steps, and learned nothing new.','','{"loop":{"detector":"repeats","count":3,"calls":["note {}"],"mark":"3"}}');
INSERT INTO events VALUES ('loop',11,1798281610489147141,'held','loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new. Answer it with continue or stop: bursar answer hold-rfvphfdz5n continue','','{}');
INSERT INTO events VALUES ('approval',1,1798281610661768904,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('approval',2,1798281610665899021,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('approval',3,1798281610686731242,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('approval',4,1798281610719112276,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('approval',5,1798281610735111155,'held','approval','job approval is waiting: it wants to call send with {"step":1}. Answer it with approve or decline or stop: bursar answer hold-eoef7udmtw approve','','{}');
INSERT INTO events VALUES ('unknown',1,1798281610863760736,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('unknown',2,1798281610867311422,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('unknown',3,1798281610889095281,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('unknown',4,1798281610902092816,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('unknown',5,1798281610913047885,'tool_call','lose','lose {"step":1}','','{}');
INSERT INTO events VALUES ('unknown',6,1798281610926575796,'held','unknown_outcome','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key o4tqa37eknq6yrlxdyw2jeistg). Answer it with happened or retry or stop: bursar answer hold-2keye2u6ah happened','','{}');
INSERT INTO events VALUES ('account',1,1798281611061488776,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('account',2,1798281611072686737,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('account',3,1798281611091107694,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO events VALUES ('account',4,1798281611123234409,'step','','Step 2: 500 tokens in, 1,000 out, $0.10; $0.201 so far.','','{}');
INSERT INTO events VALUES ('account',5,1798281611150003655,'limit','account.monthly','job account is waiting: its account has spent $0.201 of account.monthly $0.20. Raise it: bursar accounts raise acme --monthly 0.41','','{"blocks":[{"reason":"account.monthly","limit":"0.2","used":"0.201","needed":"0.201000001"}]}');
INSERT INTO events VALUES ('gateway',1,1798281611180207458,'limit','max_cost','job gateway is waiting: it has spent $0.10 of max_cost $0.10. Raise it: bursar raise gateway --max-cost 0.20','','{"blocks":[{"reason":"max_cost","limit":"0.1","used":"0.1","needed":"0.100000001"}]}');
INSERT INTO events VALUES ('adjusted',1,1798281611189568109,'unpriced_model','unpriced','openai/unpriced has no price: its calls count as free, and no cost cap can stop them. Add it to model_prices in bursar.yml, or run bursar prices update.','','{}');
INSERT INTO events VALUES ('adjusted',2,1798281611332509931,'adjusted','','Step 1 cost $0.031, and not $0.00. from the invoice','operator (local)','{}');
INSERT INTO events VALUES ('background',1,1798281611372539744,'background','','Response resp_34 runs in the background. It keeps $0.10 reserved until a retrieval shows its end, and is charged that if none does within 1h.','','{}');
INSERT INTO events VALUES ('local-crashed',1,1798281612233763170,'step','','Step 1: 500 tokens in, 1,000 out, $0.10; $0.10 so far.','','{}');
INSERT INTO events VALUES ('local-crashed',2,1798281612245940229,'tool_call','note','note {"step":0}','','{}');
INSERT INTO events VALUES ('local-crashed',3,1798281612263183092,'tool_result','ok','note: ok: {"step":0} ','','{}');
INSERT INTO holds VALUES ('hold-6oljviqrav','local-forecast','forecast','','[{"reason":"max_cost","limit":"0.3","used":"0","needed":"0.403"}]','null','{"forecast":{"runs":1,"passed":1}}',1798281606039194952,0,'','');
INSERT INTO holds VALUES ('hold-hlsaysr5xd','local-cost','budget','','[{"reason":"max_cost","limit":"0.2","used":"0.201","needed":"0.201000001"}]','null','{}',1798281606539214117,0,'','');
INSERT INTO holds VALUES ('hold-gnid2l45e5','tokens','budget','','[{"reason":"max_tokens","limit":3000,"used":3000,"needed":3001}]','null','{}',1798281607159222640,0,'','');
INSERT INTO holds VALUES ('hold-b34dq66tx3','input','budget','','[{"reason":"max_input_tokens","limit":1000,"used":1000,"needed":1001}]','null','{}',1798281607339061425,0,'','');
INSERT INTO holds VALUES ('hold-lgwmitnywp','timeout','budget','','[{"reason":"timeout","limit":2,"used":2.070010455,"needed":2.070010456}]','null','{}',1798281609538172479,0,'','');
INSERT INTO holds VALUES ('hold-sutvxxq7sj','tree','budget','','[{"reason":"max_cost","limit":"0.6","used":"0.603","needed":"0.603000001"}]','null','{}',1798281610151421092,0,'','');
INSERT INTO holds VALUES ('hold-rfvphfdz5n','loop','loop','','null','null','{"loop":{"detector":"repeats","count":3,"calls":["note {}"],"mark":"3"}}',1798281610489147141,0,'','');
INSERT INTO holds VALUES ('hold-eoef7udmtw','approval','approval','','null','{"turn":2,"call":1,"tool":"send","arguments":"{\"step\":1}","idempotency_key":"keje5qkgyciaxtbbocxokrvpyk"}','{}',1798281610735111155,0,'','');
INSERT INTO holds VALUES ('hold-2keye2u6ah','unknown','unknown_outcome','','null','{"turn":2,"call":1,"tool":"lose","arguments":"{\"step\":1}","idempotency_key":"o4tqa37eknq6yrlxdyw2jeistg","cause":"its process was killed (signal: killed)"}','{}',1798281610926575796,0,'','');
INSERT INTO holds VALUES ('hold-sjjkb7hvj2','account','budget','acme','[{"reason":"account.monthly","limit":"0.2","used":"0.201","needed":"0.201000001"}]','null','{}',1798281611150003655,0,'','');
INSERT INTO holds VALUES ('hold-3xmqklk26k','gateway','budget','','[{"reason":"max_cost","limit":"0.1","used":"0.1","needed":"0.100000001"}]','null','{}',1798281611180207458,0,'','');
INSERT INTO access_keys VALUES ('key-zx3h62pc64','3d2c1a61feb43752d0cf95f9711e96ba6d0110d2a1be7741d9c6a1018bc2d2de','former','agent','null','',1798281604091440956,1798281604171002274);
INSERT INTO access_keys VALUES ('key-o7il72ngbc','3fda653f7ca3104ee2539eddcf10232776b4d84f580a8e43b7e177a741186815','caller','agent','["caller"]','roomy',1798281604256993976,0);
INSERT INTO access_keys VALUES ('key-yv7eejama2','534125de141542e27a3668e21ce0ad7a4820c1a76d97a5d098b1c7df6eca3f1d','BURSAR_TOKEN','operator','null','',1798281606865223744,0);
INSERT INTO job_secrets VALUES ('6958c4c5408add6163a877e8bab4b6fa6cd8e3eea0ee0949c8c88a8684f0406e','exec-rrzpur2nwf','');
INSERT INTO job_secrets VALUES ('429f8623f1cb8720a9dc52a2587292db5b4a2d6aa8fc0312539ab423d18ed810','background','key-yv7eejama2');
INSERT INTO processes VALUES ('process-5cl7pprtdi',1798281611756736175,1798281611750141280,1,'server','0a26e2e2c278');
INSERT INTO processes VALUES ('process-vodyinusmj',1798281612118402243,1798281612052725568,1,'','');
INSERT INTO settings VALUES ('tenant',2,'/FIXTURE/bursar.yml',1798281612512871069,'{"defaults":{"limits":{"tree":{"wait":"none"}},"spend":{"warn_share":-1}},"ceilings":{},"model_prices":{"dear":{"rates":{"input":"10","output":"100"}},"m":{"rates":{"input":"0","output":"100"},"max_output":4000}},"timeouts":{"reservation":240000000000},"notify":[{"name":"hook","format":"json"}]}');
INSERT INTO settings VALUES ('prices',1,'',1798281603609580959,'[{"id":"openai","models":[{"id":"updated","match":{"equals":"updated"},"prices":{"input_mtok":2000,"output_mtok":0}}]}]');
INSERT INTO runs VALUES ('session','','/FIXTURE/bursar.yml','openai-chat','session','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','session');
INSERT INTO runs VALUES ('past','','/FIXTURE/bursar.yml','openai-chat','past','','{"forecast":{"limits":{},"spend":{"forecast_min_runs":1},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','past');
INSERT INTO runs VALUES ('local-forecast','','/FIXTURE/bursar.yml','openai-chat','local-forecast','','{"forecast":{"limits":{},"spend":{"forecast_min_runs":1},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','local-forecast');
INSERT INTO runs VALUES ('local-cost','','/FIXTURE/bursar.yml','anthropic','local-cost','','{"cost":{"limits":{"max_cost_usd":"0.2"},"program":{"model":"anthropic/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','local-cost');
INSERT INTO runs VALUES ('tokens','','/FIXTURE/bursar.yml','gemini','tokens','','{"tokens":{"limits":{"max_tokens":3000},"program":{"model":"google/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','tokens');
INSERT INTO runs VALUES ('input','','/FIXTURE/bursar.yml','openai-responses','input','','{"input":{"limits":{"max_input_tokens":1000},"program":{"model":"openai/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','input');
INSERT INTO runs VALUES ('timeout','','/FIXTURE/bursar.yml','openai-chat','timeout','','{"timeout":{"limits":{"timeout":2},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}}}','timeout');
INSERT INTO runs VALUES ('tree','','/FIXTURE/bursar.yml','openai-chat','tree','','{"plain":{"limits":{},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}]}},"tree":{"limits":{"max_cost_usd":"0.6","tree":{"fan_out":1}},"program":{"model":"local/m","tools":[{"name":"note","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","cost_usd":"0.001"},{"name":"send","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; cat"],"dir":"/FIXTURE/agents","approval":"always"},{"name":"lose","command":["sh","-c","echo $BURSAR_JOB $BURSAR_IDEMPOTENCY_KEY \u003e\u003e log; kill -9 $$"],"dir":"/FIXTURE/agents"}],"delegates":["plain"]}}}','tree');
INSERT INTO runs VALUES ('run-qknqdhtj43','','/FIXTURE/bursar.yml','openai-chat','tree','','','left');
INSERT INTO runs VALUES ('run-7sjmfdex5i','','/FIXTURE/bursar.yml','openai-chat','tree','','','right');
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
INSERT INTO turns VALUES ('run-qknqdhtj43',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3138222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-qknqdhtj43',2,2,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3139222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F315F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A317D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-qknqdhtj43',3,3,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3230222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F325F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A327D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-qknqdhtj43',4,4,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3231222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22646F6E65227D2C2266696E6973685F726561736F6E223A2273746F70227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
INSERT INTO turns VALUES ('run-7sjmfdex5i',1,1,0,0,'',500,1000,X'7B226964223A2263686174636D706C2D3232222C2263726561746564223A312C226D6F64656C223A226D222C226F626A656374223A22636861742E636F6D706C6574696F6E222C2263686F69636573223A5B7B22696E646578223A302C226D657373616765223A7B22726F6C65223A22617373697374616E74222C22636F6E74656E74223A22222C22746F6F6C5F63616C6C73223A5B7B22696E646578223A302C226964223A2263616C6C5F305F30222C2274797065223A2266756E6374696F6E222C2266756E6374696F6E223A7B226E616D65223A226E6F7465222C22617267756D656E7473223A227B5C22737465705C223A307D227D7D5D7D2C2266696E6973685F726561736F6E223A22746F6F6C5F63616C6C73227D5D2C227573616765223A7B2270726F6D70745F746F6B656E73223A3530302C2270726F6D70745F746F6B656E735F64657461696C73223A7B226361636865645F746F6B656E73223A307D2C22636F6D706C6574696F6E5F746F6B656E73223A313030302C22746F74616C5F746F6B656E73223A313530307D7D');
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
INSERT INTO tool_calls VALUES ('session',1,1,'note','u7zox74znrxmgzbnwzjofyufm5','ok',1,1000000,1798281604954693923,1798281604969947195,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('session',2,1,'note','omkiqo6cvgq4n3xflpqdeesnnb','ok',1,1000000,1798281604987667140,1798281605009210450,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('session',3,1,'note','wctpfq4a2ldrkfc33h5zd6mgcl','ok',1,1000000,1798281605043083867,1798281605070453036,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('past',1,1,'note','fil7ei5w5di4g3xhthge3suuqp','ok',1,1000000,1798281605520630434,1798281605550164116,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('past',2,1,'note','yiub7qy4fo25glxd6dbstjymxg','ok',1,1000000,1798281605567486870,1798281605617091056,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('past',3,1,'note','h6spkrwa5uyhoe56yaspcwxvbz','ok',1,1000000,1798281605627159403,1798281605646513114,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('local-cost',1,1,'note','fx45xkn5fe4jmj7y4jflhrwbmq','ok',1,1000000,1798281606491572253,1798281606509462342,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tokens',1,1,'note','iygspzqyat7nk7tkuglgbsmltn','ok',1,1000000,1798281607076200374,1798281607104826821,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tokens',2,1,'note','fwzutrjj66ifz2nkfmcyzcfeac','ok',1,1000000,1798281607129431446,1798281607155530374,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('input',1,1,'note','yrhwfb4noztpot5fgl3aby72sv','ok',1,1000000,1798281607261262112,1798281607281265235,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('input',2,1,'note','azxei3cdahcz3thsdw4mqmbk3q','ok',1,1000000,1798281607298777624,1798281607333175682,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('timeout',1,1,'note','zfazrfxddh3tbzubkxyoklvzup','ok',1,1000000,1798281607487265121,1798281607516820231,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('tree',1,1,'delegate','izhqhatadr6fw64wvs4o5k7rv7','delegated',1,0,1798281609697475970,1798281609697475970,'run-qknqdhtj43',0);
INSERT INTO tool_calls VALUES ('tree',1,2,'delegate','fzqfelnn72nanyvoaym2wjnxnm','delegated',1,0,1798281609720607456,1798281609720607456,'run-7sjmfdex5i',0);
INSERT INTO tool_calls VALUES ('run-qknqdhtj43',1,1,'note','trbxkv2iy2ouyvgunljurux6sc','ok',1,1000000,1798281609810366587,1798281609836279624,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('run-qknqdhtj43',2,1,'note','d7vfzbyxnc3k4yja2arvcancx6','ok',1,1000000,1798281609852276635,1798281609882726802,'{"step":1}
',0);
INSERT INTO tool_calls VALUES ('run-qknqdhtj43',3,1,'note','nqzmlgn4ybbrsak5i2zfomsipw','ok',1,1000000,1798281609914082051,1798281609949946406,'{"step":2}
',0);
INSERT INTO tool_calls VALUES ('loop',1,1,'note','4ucug7qrahox2myhthh7gk6zu5','ok',1,1000000,1798281610283274894,1798281610318709907,'{}
',0);
INSERT INTO tool_calls VALUES ('loop',2,1,'note','ktjpz6ii3pai4tuhluc3iocjbd','ok',1,1000000,1798281610362796365,1798281610410556182,'{}
',0);
INSERT INTO tool_calls VALUES ('loop',3,1,'note','pwdp23li7e3nagvsljlv5fxdjl','ok',1,1000000,1798281610443026103,1798281610466206377,'{}
',0);
INSERT INTO tool_calls VALUES ('approval',1,1,'note','2jwzpeb3tg7lnkkpbzapvwdkvc','ok',1,1000000,1798281610665899021,1798281610686731242,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('approval',2,1,'send','keje5qkgyciaxtbbocxokrvpyk','held',0,0,1798281610735111155,1798281610735111155,'',0);
INSERT INTO tool_calls VALUES ('unknown',1,1,'note','tljzxkqfpxkxbc4lwjwag5zsfw','ok',1,1000000,1798281610867311422,1798281610889095281,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('unknown',2,1,'lose','o4tqa37eknq6yrlxdyw2jeistg','started',1,0,1798281610913047885,1798281610913047885,'',0);
INSERT INTO tool_calls VALUES ('account',1,1,'note','okrxep3o5zq6ir5msqeidagenw','ok',1,1000000,1798281611072686737,1798281611091107694,'{"step":0}
',0);
INSERT INTO tool_calls VALUES ('local-crashed',1,1,'note','lzgiwdzuyqllyzef74hxfehpl3','ok',1,1000000,1798281612245940229,1798281612263183092,'{"step":0}
',0);
INSERT INTO adjustments VALUES ('adjusted',1,1,1798281611332509931,31000000,'operator (local)','from the invoice');
INSERT INTO funds VALUES ('account:acme','{"set":{"monthly_usd":"0.2"}}',1798281671150003655,201000000,1798281600000000000,1798281611061488776,0,0,0,0);
INSERT INTO funds VALUES ('account:roomy','{"set":{"monthly_usd":"77"}}',0,100000000,1798281600000000000,1798281611169455507,0,0,0,0);
INSERT INTO funds VALUES ('agent:default','{}',0,31000000,1798281600000000000,1798281611332509931,0,0,2,2);
INSERT INTO funds VALUES ('agent:plain','{}',0,1913000000,1798281600000000000,1798281604946247371,0,0,2,2);
INSERT INTO funds VALUES ('tenant','{}',0,3353000000,1798281600000000000,1798281604946247370,0,0,0,0);
INSERT INTO funds VALUES ('agent:forecast','{}',0,403000000,1798281600000000000,1798281605512615922,0,0,0,1);
INSERT INTO funds VALUES ('agent:cost','{}',0,201000000,1798281600000000000,1798281606481526443,0,0,0,0);
INSERT INTO funds VALUES ('agent:tokens','{}',0,202000000,1798281600000000000,1798281607070116256,0,0,0,0);
INSERT INTO funds VALUES ('agent:input','{}',0,202000000,1798281600000000000,1798281607256798487,0,0,0,0);
INSERT INTO funds VALUES ('agent:timeout','{}',0,201000000,1798281600000000000,1798281607484064051,0,0,0,0);
INSERT INTO funds VALUES ('agent:tree','{}',0,100000000,1798281600000000000,1798281609694695369,0,0,0,0);
INSERT INTO funds VALUES ('agent:caller','{"defined":{"daily_usd":"0.1"},"alarmed":[{"limit":0,"until":0,"spent":false},{"limit":100000000,"until":1798329600000000000,"spent":true},{"limit":0,"until":0,"spent":false}]}',0,100000000,1798281600000000000,1798281611169455506,0,0,0,0);
INSERT INTO openings VALUES ('account:acme',1798281600000000000,0);
INSERT INTO openings VALUES ('account:roomy',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:caller',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:cost',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:default',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:forecast',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:input',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:plain',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:timeout',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:tokens',1798281600000000000,0);
INSERT INTO openings VALUES ('agent:tree',1798281600000000000,0);
INSERT INTO openings VALUES ('tenant',1798281600000000000,0);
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
INSERT INTO outcomes VALUES ('default',1798281611189568109,'adjusted',1,500,0,1000,31000000,35277012,'',0);
INSERT INTO outcomes VALUES ('forecast',1798281605372332745,'past',4,2000,0,4000,403000000,189145600,'',0);
INSERT INTO outcomes VALUES ('plain',1798281604811479754,'session',4,2000,0,4000,403000000,171320558,'',0);
INSERT INTO outcomes VALUES ('plain',1798281609697475970,'run-qknqdhtj43',4,2000,0,4000,403000000,230389722,'',0);
INSERT INTO alarms VALUES (1,1798281611169455506,'fleet_spent','fleet.daily','caller','Agent caller has spent $0.10 of fleet.daily $0.10, so no new job starts before 2026-12-27 00:00 UTC. To raise it for this window: bursar fleet raise --agent caller --daily 0.20','agent:caller daily {{100000000 1798329600000000000 } true}');
INSERT INTO outbox VALUES ('msg_4qjwn5fwj6p6i7s4l2w3j6vlaw','hook',1798281606039194953,1798281610922956092,2,'local-forecast','job local-forecast is waiting: it has spent $0.00 of max_cost $0.30, and of 1 past jobs that got this far, 1 went on past that.','{"topic":"hold","kind":"forecast","reason":"forecast","agent":"forecast","job":"local-forecast","hold":"hold-6oljviqrav","answers":["continue","stop"],"command":"bursar raise local-forecast --max-cost 0.60"}');
INSERT INTO outbox VALUES ('msg_omtn6fqbjvecajd4u3fps2uxf7','hook',1798281606539214118,1798281607599357698,1,'local-cost','job local-cost is waiting: it has spent $0.201 of max_cost $0.20.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"cost","job":"local-cost","hold":"hold-hlsaysr5xd","answers":["continue","stop"],"command":"bursar raise local-cost --max-cost 0.41"}');
INSERT INTO outbox VALUES ('msg_2mdfm3x2h74plw5342timfv6ku','hook',1798281607159222641,1798281612427611763,1,'tokens','job tokens is waiting: it has spent 3,000 of max_tokens 3,000.','{"topic":"hold","kind":"budget","reason":"max_tokens","agent":"tokens","job":"tokens","hold":"hold-gnid2l45e5","answers":["continue","stop"],"command":"bursar raise tokens --max-tokens 6000"}');
INSERT INTO outbox VALUES ('msg_4wpywytcirpimwfdkziqvr6r2z','hook',1798281607339061426,1798281607339061426,0,'input','job input is waiting: it has spent 1,000 of max_input_tokens 1,000.','{"topic":"hold","kind":"budget","reason":"max_input_tokens","agent":"input","job":"input","hold":"hold-b34dq66tx3","answers":["continue","stop"],"command":"bursar raise input --max-input-tokens 2000"}');
INSERT INTO outbox VALUES ('msg_t2vpahlzhh35gybehoy6ysshck','hook',1798281609538172480,1798281609538172480,0,'timeout','job timeout is waiting: it has been active for 2.1s of timeout 2s.','{"topic":"hold","kind":"budget","reason":"timeout","agent":"timeout","job":"timeout","hold":"hold-lgwmitnywp","answers":["continue","stop"],"command":"bursar raise timeout --timeout 4s"}');
INSERT INTO outbox VALUES ('msg_hjvdb3dm6ldyg7fbrtskdbclwv','hook',1798281610151421093,1798281610151421093,0,'tree','job tree is waiting: it has spent $0.603 of max_cost $0.60.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"tree","job":"tree","hold":"hold-sutvxxq7sj","answers":["continue","stop"],"command":"bursar raise tree --max-cost 1.30"}');
INSERT INTO outbox VALUES ('msg_rk3gr6pc4n3efuwuex4hu7c7ft','hook',1798281610489147142,1798281610489147142,0,'loop','job loop is waiting: it has called note {} in 3 steps, and learned nothing new.','{"topic":"hold","kind":"loop","reason":"loop","agent":"plain","job":"loop","hold":"hold-rfvphfdz5n","answers":["continue","stop"],"command":"bursar answer hold-rfvphfdz5n continue"}');
INSERT INTO outbox VALUES ('msg_bjl6dohtw5mg3enrdl2ym4zyrv','hook',1798281610735111156,1798281610735111156,0,'approval','job approval is waiting: it wants to call send with {"step":1}.','{"topic":"hold","kind":"approval","reason":"approval","agent":"plain","job":"approval","hold":"hold-eoef7udmtw","answers":["approve","decline","stop"],"command":"bursar answer hold-eoef7udmtw approve"}');
INSERT INTO outbox VALUES ('msg_u5qdd3upigjhabmoz4eor7jh4p','hook',1798281610926575797,1798281610926575797,0,'unknown','job unknown is waiting: nobody knows whether lose with {"step":1} happened, because its process was killed (signal: killed) (idempotency key o4tqa37eknq6yrlxdyw2jeistg).','{"topic":"hold","kind":"unknown_outcome","reason":"unknown_outcome","agent":"plain","job":"unknown","hold":"hold-2keye2u6ah","answers":["happened","retry","stop"],"command":"bursar answer hold-2keye2u6ah happened"}');
INSERT INTO outbox VALUES ('msg_6k6bynxt2lzec7lumkjyvi74yd','hook',1798281611150003656,1798281611150003656,0,'account','job account is waiting: its account has spent $0.201 of account.monthly $0.20.','{"topic":"hold","kind":"budget","reason":"account.monthly","agent":"plain","account":"acme","job":"account","hold":"hold-sjjkb7hvj2","answers":["continue","stop"],"command":"bursar accounts raise acme --monthly 0.41"}');
INSERT INTO outbox VALUES ('msg_52fc55w2esiikryaahzj3i7frv','hook',1798281611169455508,1798281611169455508,0,'','Agent caller has spent $0.10 of fleet.daily $0.10, so no new job starts before 2026-12-27 00:00 UTC. To raise it for this window: bursar fleet raise --agent caller --daily 0.20','{"topic":"alarm","kind":"fleet_spent","reason":"fleet.daily","agent":"caller","alarm":1,"command":"bursar alarms"}');
INSERT INTO outbox VALUES ('msg_sv5kzo2ysdtf2z3ss6tpnzxnrd','hook',1798281611180207459,1798281611180207459,0,'gateway','job gateway is waiting: it has spent $0.10 of max_cost $0.10.','{"topic":"hold","kind":"budget","reason":"max_cost","agent":"caller","account":"roomy","job":"gateway","hold":"hold-3xmqklk26k","answers":["continue","stop"],"command":"bursar raise gateway --max-cost 0.20"}');
INSERT INTO receivers VALUES ('hook','process-5cl7pprtdi','',0,1798281619427611763,4,'it answered 503 Service Unavailable');
INSERT INTO idle_texts VALUES ('session',1798281605092715263);
INSERT INTO idle_texts VALUES ('past',1798281605665789146);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('bursar_migrations',2);
INSERT INTO sqlite_sequence VALUES ('river_job',16);
INSERT INTO sqlite_sequence VALUES ('river_notification',16);
COMMIT;
