package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bursar/bursar/internal/apiv1"
	"github.com/bursar/bursar/internal/budget"
	"github.com/bursar/bursar/internal/sim"
	"github.com/bursar/bursar/internal/testbed"
)

func bearer(bed *testbed.Bed, args ...string) string {
	return "Authorization: Bearer " + testbed.JSON[apiv1.Key](bed, append([]string{"keys", "create"}, args...)...).Secret
}

func TestAgentKeyCannotLoosenACap(t *testing.T) {
	bed, s, _ := serve(t, verbose, "", "a: {on_budget: wait, limits: {max_cost: 0.1}}", "rich: {on_budget: fail}")
	agent, other, viewer := bearer(bed, "--agent", "a", "--account", "acme"), bearer(bed), bearer(bed, "--role", "viewer")

	s.Call(chatPath, dime, agent, "Bursar-Job: j", "Bursar-Budget: 50").Want(200)
	s.Call(chatPath, dime, agent, "Bursar-Job: j", "Bursar-Budget: none").Want(402, "max_cost $0.10")
	equal(t, "account", *s.Job("j").Account, "acme")
	hold := testbed.Decode[apiv1.List[apiv1.Hold]](s.Call("GET /api/v1/inbox", "", agent)).Items[0].ID
	for _, key := range []string{agent, viewer} {
		s.Call("/api/v1/jobs/j/raise", `{"max_cost_usd":5}`, key).Want(403)
		s.Call("/api/v1/inbox/"+hold+"/answer", `{"answer":"continue"}`, key).Want(403)
		s.Call("/api/v1/keys", `{"name":"n","role":"operator"}`, key).Want(403)
		s.Call("PUT /api/v1/prices", `[]`, key).Want(403)
	}
	for _, limits := range []string{`{"max_cost_usd":"0.11"}`, `{"max_cost_usd":"none"}`, `{"max_steps":51}`} {
		s.Call("/api/v1/jobs", `{"limits":`+limits+`}`, agent).Want(403, "can only lower")
	}
	s.Call("/api/v1/jobs", `{"id":"j","limits":{"max_cost_usd":5}}`, agent).Want(200, `"max_cost_usd":"0.1"`, "waiting")
	s.Call("/api/v1/jobs", `{"limits":{"max_cost_usd":0.05,"timeout":"1m"}}`, agent).Want(200, `"max_cost_usd":"0.05","timeout":60`)
	s.Call(chatPath, dime, agent, "Bursar-Job: k", "Bursar-Agent: rich").Want(403, "not for agent")
	s.Call(chatPath, dime, agent, "Bursar-Job: k", "Bursar-Account: other").Want(403, "only for account acme")
	s.Call(chatPath, dime, agent).Want(400, "job_required")
	s.Call(chatPath, dime, agent, "Bursar-Job: lower", "Bursar-Budget: $0.01").Want(200)
	equal(t, "lowered", s.Job("lower").Limits[budget.Cost], 10_000_000)

	for _, route := range []string{"GET /api/v1/jobs/j", "GET /api/v1/jobs/j/steps", "GET /api/v1/jobs/j/events", "/api/v1/jobs/j/cancel", "/api/v1/jobs/j/finish"} {
		s.Call(route, "", other).Want(404)
	}
	s.Call("GET /api/v1/jobs", "", other).Want(200, `"items":[]`)
	s.Call("GET /api/v1/inbox", "", other).Want(200, `"items":[]`)
	s.Call("GET /api/v1/audit", "", other).Want(403)
	s.Call(chatPath, dime, other, "Bursar-Job: j").Want(409, "taken")
	s.Call("/api/v1/jobs", `{"id":"j"}`, other).Want(409, "taken")
	s.Call("/api/v1/jobs", `{"agent":"rich","on_budget":"wait"}`, other).Want(403, "cannot make a job wait")
	s.Call("/api/v1/jobs", `{"attended":true}`, other).Want(200, `"on_budget":"fail"`)

	s.Call("GET /api/v1/jobs/j", "", viewer).Want(200, "waiting")
	s.Call("/api/v1/jobs/j/cancel", "", viewer).Want(403)
	s.Call(chatPath, dime, viewer).Want(403)
	s.Call("GET /llm/openai/v1/models", "", viewer).Want(403)
}

func TestWhoGetsTheProvidersKey(t *testing.T) {
	bed, s, model := serve(t, nil, "")
	key := testbed.JSON[apiv1.Key](bed, "keys", "create")
	job := testbed.Decode[apiv1.StartedJob](s.Call("/api/v1/jobs", `{"id":"j"}`))
	const own, ours = "Bearer sk-own", "Bearer " + testbed.ProviderKey
	for i, tc := range []struct {
		path, want string
		headers    []string
	}{
		{chatPath, own, []string{"Authorization: " + own}},
		{chatPath, "", []string{"Authorization:"}},
		{chatPath, own, []string{"Authorization: " + own, "Bursar-Key: " + key.Secret}},
		{chatPath, ours, []string{"Authorization:", "Bursar-Key: " + key.Secret}},
		{chatPath, ours, []string{"Authorization:", "X-Api-Key: " + key.Secret}},
		{chatPath + "?key=" + key.Secret, ours, []string{"Authorization:"}},
		{*job.BaseURL + "/openai/v1/chat/completions", ours, []string{"Authorization: Bearer placeholder"}},
		{*job.BaseURL + "/openai/v1/chat/completions", ours, []string{"Authorization: Bearer " + *job.APIKey}},
	} {
		s.Call(tc.path, dime, tc.headers...).Want(200)
		sent := model.Requests()[i]
		if got := sent.Header.Get("Authorization") + sent.Header.Get("X-Api-Key") + sent.Header.Get("Bursar-Key"); got != tc.want || strings.Contains(sent.Path, "key") {
			t.Errorf("%v: the provider got %q at %s", tc.headers, got, sent.Path)
		}
	}
	equal(t, "steps by the job's URL", s.Job("j").Spent.Steps, 2)
	calls := len(model.Requests())

	s.Call(chatPath, dime, "Authorization: Bearer bsr_invented").Want(401)
	s.Call(chatPath, dime, "Authorization: "+own, "Bursar-Key: invented").Want(401)
	s.Call(chatPath, dime, "Authorization: "+own, "Host: rebound.example").Want(401)
	s.Call(chatPath, dime, "Authorization: "+own, "X-Forwarded-For: 192.0.2.1").Want(401)
	s.Call("/j/bsr_invented"+chatPath, dime).Want(401)
	s.Call(*job.BaseURL+"/openai/v1/chat/completions", dime, "Bursar-Job: another").Want(400)
	s.Call("GET /api/v1/jobs", "", "Authorization: Bearer "+*job.APIKey).Want(403)
	s.Call("GET /api/v1/jobs", "", "Authorization:").Want(401, "needs a key")
	keysJob := testbed.Decode[apiv1.StartedJob](s.Call("/api/v1/jobs", `{}`, "Authorization: Bearer "+key.Secret))
	bed.Run("keys", "revoke", key.ID).Want(0)
	s.Call(*keysJob.BaseURL+"/openai/v1/chat/completions", dime, "Authorization:").Want(401)
	s.Call(chatPath, dime, "Authorization: Bearer "+key.Secret).Want(401, "revoked")
	s.Call("/api/v1/jobs/j/finish", "").Want(200, "completed")
	s.Call(*job.BaseURL+"/openai/v1/chat/completions", dime, "Authorization:").Want(402, "completed")
	s.Call("GET "+*job.BaseURL+"/openai/v1/models", "", "Authorization:").Want(402, "completed")
	equal(t, "calls forwarded", len(model.Requests()), calls)
}

func TestFirstOperatorKey(t *testing.T) {
	t.Parallel()
	bed := testbed.New(t, &sim.Provider{}, "")
	withToken := bed.Env
	bed.Env = slices.DeleteFunc(slices.Clone(withToken), func(v string) bool { return strings.HasPrefix(v, "BURSAR_TOKEN=") })
	first := bed.Serve()
	key := regexp.MustCompile(`bsr_\w+`).FindString(first.Err.String())
	first.Call("GET /api/v1/keys", "", "Authorization: Bearer "+key).Want(200, "operator")
	first.Call("GET /api/v1/keys", "").Want(401)
	equal(t, "a second key is shown", strings.Contains(bed.Serve().Err.String(), "bsr_"), false)

	bed.Env = withToken
	bed.Serve().Call("GET /api/v1/keys", "").Want(200)
	bed.Env = append(bed.Env, "BURSAR_TOKEN=a-rotated-token")
	bed.Serve().Call("GET /api/v1/keys", "").Want(401, "revoked")
}

func TestClaimToBeAHarnessLiftsOnlyTheDefaultSteps(t *testing.T) {
	bed, s, _ := serve(t, verbose, "tenant: {defaults: {limits: {max_steps: 1}}, ceilings: {max_steps: 3}}", "own: {limits: {max_steps: 2}}")
	key := bearer(bed)
	for agent, steps := range map[string]int{"own": 2, "default": 3} {
		s.Call("/api/v1/jobs", `{"kind":"exec","id":"`+agent+`","agent":"`+agent+`"}`, key).Want(200)
		for range steps {
			s.Call(chatPath, dime, key, "Bursar-Job: "+agent).Want(200)
		}
		s.Call(chatPath, dime, key, "Bursar-Job: "+agent).Want(402, "max_steps")
	}
}
