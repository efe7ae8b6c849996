package doris

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
)

// healthy is a classic cluster at rest, whose master is fe-0. Each BE has 10 of the 20 tablets, and room for all.
func healthy(frontends, backends int) Cluster {
	c := Cluster{
		Namespace: "ns",
		Mode:      Classic,
		Guarded:   true,
		Intent:    Intent{ClusterID: "7", Sizes: map[string]int{"fe": frontends, "be": backends}},
		Survey: Survey{
			ClusterID: "7",
			Health:    &Health{Tablets: 20},
			Balancing: map[string]string{"disable_balance": "false"},
		},
	}

	for _, role := range []Role{FE, BE} {
		size := c.Intent.Sizes[string(role)]
		group := Group{
			Role:     role,
			Name:     string(role),
			Field:    "spec." + string(role) + "Spec",
			Replicas: size,
			Size:     size,
			Exists:   true,
			Current:  true,
			Pods:     map[int]Pod{},
		}

		for i := range size {
			name := fmt.Sprint(role, "-", i)
			group.Pods[i] = Pod{UID: name, Ready: true}

			node := Node{
				List:     Frontends,
				Name:     "id-" + name,
				Host:     name + ".svc.ns.svc",
				Port:     "1",
				Alive:    true,
				Started:  "1",
				Follower: i < 3,
				Master:   i == 0,
			}

			if role == BE {
				node = Node{
					List:    Backends,
					Host:    node.Host,
					Port:    "1",
					Alive:   true,
					Started: "1",
					Tablets: 10,
					Used:    100,
					Free:    900,
					Total:   1000,
				}
			}

			c.Survey.Nodes = append(c.Survey.Nodes, node)
		}

		c.Groups = append(c.Groups, group)
	}

	return c
}

func (c Cluster) node(name string) *Node {
	return c.where(func(m member) bool { return m.name() == name })[0].node
}

func (c Cluster) changePods(group int, change func(ordinal int, pod *Pod)) {
	for ordinal, pod := range c.Groups[group].Pods {
		change(ordinal, &pod)
		c.Groups[group].Pods[ordinal] = pod
	}
}

// afterRecords is the decision once all that it wants recorded is.
func afterRecords(c Cluster, decide func(Cluster) Decision) Decision {
	next := decide(c)
	for ; next.Step != nil && next.Step.Verb == Record; next = decide(c) {
		c.Intent = next.Step.Intent
	}

	return next
}

func sends(statement string) OmegaMatcher {
	return HaveField("Step", And(Not(BeNil()), HaveField("Statement", statement)))
}

func restarts(pods ...string) OmegaMatcher {
	return HaveField("Step", And(Not(BeNil()), HaveField("Verb", RestartPods), HaveField("Pods", pods)))
}

func holds(reason string) OmegaMatcher {
	return And(HaveField("Step", BeNil()), HaveField("Reason", reason))
}

func TestScaleIn(t *testing.T) {
	for name, test := range map[string]struct {
		frontends, backends int
		given               func(c *Cluster)
		expected            OmegaMatcher
	}{
		"all surplus backends at once": {3, 3, nil, sends(`ALTER SYSTEM DECOMMISSION BACKEND "be-3.svc.ns.svc:1", "be-4.svc.ns.svc:1"`)},
		"replicas are left to Doris":   {3, 2, nil, HaveField("Step.Verb", Decommission)},
		"none left":                    {3, 0, nil, holds("TooFewBackends")},
		"too little space":             {3, 3, func(c *Cluster) { c.node("be-4").Used = 3000 }, holds("TooLittleSpace")},
		"space under another tag":      {3, 4, func(c *Cluster) { c.node("be-4").Location = "hot" }, holds("TooLittleSpace")},
		"one that stays is down":       {3, 4, func(c *Cluster) { c.node("be-0").Alive = false }, holds("Decommissioning")},
		"under way":                    {3, 4, func(c *Cluster) { c.node("be-4").Decommissioning = true }, holds("Decommissioning")},
		"emptied, and not dropped": {3, 4, func(c *Cluster) { c.node("be-4").Decommissioning, c.node("be-4").Tablets = true, 0 },
			holds("Decommissioning")},
		"wanted again": {4, 5, func(c *Cluster) {
			c.node("be-4").Decommissioning, c.Intent.Leaving = true, map[string]string{"be-4": "be-4"}
		},
			sends(`CANCEL DECOMMISSION BACKEND "be-4.svc.ns.svc:1"`)},
		"an administrator's own": {4, 5, func(c *Cluster) { c.node("be-4").Decommissioning = true }, holds("")},
		"listed by another name": {4, 4, func(c *Cluster) { c.node("be-4").Host = "192.0.2.1" }, holds("UnknownNode")},
		"no master":              {4, 3, func(c *Cluster) { c.Survey = Survey{Problem: "down"} }, holds("NoMaster")},
		"another cluster":        {4, 3, func(c *Cluster) { c.Survey.ClusterID = "8" }, holds("ClusterIDMismatch")},
		"observers first":        {1, 5, nil, sends(`ALTER SYSTEM DROP OBSERVER "fe-3.svc.ns.svc:1"`)},
	} {
		t.Run(name, func(t *testing.T) {
			c := healthy(4, 5)
			c.Groups[0].Replicas, c.Groups[1].Replicas = test.frontends, test.backends
			if test.frontends == 3 {
				c = healthy(3, 5)
				c.Groups[1].Replicas = test.backends
			}

			if test.given != nil {
				test.given(&c)
			}

			g := NewWithT(t)
			g.Expect(afterRecords(c, ScaleIn)).To(test.expected)

			if ledger := Ledger(c); ledger.Step != nil {
				g.Expect(ledger.Step.Intent.Sizes).To(Equal(c.Intent.Sizes), "no pod goes while Doris lists it")
			}
		})
	}
}

func TestFollowersGoOnlyWithTheQuorumSafe(t *testing.T) {
	g := NewWithT(t)
	c := healthy(3, 3)
	c.Groups[0].Replicas = 1
	g.Expect(afterRecords(c, ScaleIn)).To(sends(`ALTER SYSTEM DROP FOLLOWER "fe-2.svc.ns.svc:1"`))
	c.node("fe-0").Master, c.node("fe-1").Master = false, true
	g.Expect(afterRecords(c, ScaleIn)).To(restarts("fe-1"))
	c.node("fe-0").Alive = false
	g.Expect(afterRecords(c, ScaleIn)).To(holds("ScalingIn"))
}

func TestRollout(t *testing.T) {
	outdate := func(_ int, pod *Pod) { pod.Outdated = true }
	for name, test := range map[string]struct {
		given    func(c *Cluster)
		expected OmegaMatcher
	}{
		"backends first": {func(*Cluster) {}, restarts("be-2")},
		"a new master has never heard of the pause": {func(c *Cluster) { c.Survey.Balancing["disable_balance"] = "false" },
			sends(`ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`)},
		"tablets behind":       {func(c *Cluster) { c.Survey.Health.AtRisk = 1 }, holds("TabletsUnhealthy")},
		"health not asked yet": {func(c *Cluster) { c.Survey.Health = nil }, holds("RollingUpdate")},
		"too few privileges": {func(c *Cluster) {
			c.Survey.Health = nil
			c.Survey.Balancing = nil
			c.Survey.HealthDenied = true
		}, restarts("be-2")},
		"only the settings are denied": {func(c *Cluster) {
			c.Survey.Health = nil
			c.Survey.Limit = "denied"
		}, holds("RollingUpdate")},
		"health cannot be read": {func(c *Cluster) {
			c.Survey.Health = nil
			c.Survey.HealthProblem = "no answer"
		}, holds("TabletHealthUnknown")},
		"colocated tablets must leave": {func(c *Cluster) {
			c.node("be-2").Decommissioning = true
			c.Survey.Balancing[colocateBalanceKey], c.Intent.Balancing[colocateBalanceKey] = "true", "false"
		}, sends(`ADMIN SET FRONTEND CONFIG ("disable_colocate_balance" = "false")`)},
		"an administrator's own pause": {func(c *Cluster) {
			c.node("be-2").Decommissioning = true
			c.Survey.Balancing[colocateBalanceKey], c.Intent.Balancing[colocateBalanceKey] = "true", "true"
		}, holds("RollingUpdate")},
		"another is down": {func(c *Cluster) { c.node("be-0").Alive = false }, holds("NodeNotAlive")},
		"alive from before its restart": {func(c *Cluster) {
			c.Groups[1].Pods[2], c.Intent.Restart = Pod{UID: "new", Ready: true}, &Restart{Pod: "be-2", UID: "be-2", Started: "1"}
		}, holds("RollingUpdate")},
		"a bad image": {func(c *Cluster) { c.Groups[1].Pods[2] = Pod{Trouble: "no image", Fatal: true} }, holds("PodNotRunning")},
		"its cure": {func(c *Cluster) {
			c.Groups[1].Pods[0], c.node("be-0").Alive = Pod{UID: "broken", Outdated: true, Trouble: "no image"}, false
		}, restarts("broken")},
		"no volume":        {func(c *Cluster) { c.changePods(0, func(_ int, pod *Pod) { pod.Ephemeral = true }) }, holds("RestartErasesData")},
		"then an observer": {func(c *Cluster) { c.changePods(1, func(_ int, pod *Pod) { pod.Outdated = false }) }, restarts("fe-3")},
		"the master last": {func(c *Cluster) {
			c.changePods(1, func(_ int, pod *Pod) { pod.Outdated = false })
			c.changePods(0, func(i int, pod *Pod) { pod.Outdated = i < 3 })
			c.node("fe-0").Master, c.node("fe-2").Master = false, true
		}, restarts("fe-1")},
	} {
		t.Run(name, func(t *testing.T) {
			c := healthy(4, 3)
			c.changePods(0, outdate)
			c.changePods(1, outdate)
			c.Survey.Balancing["disable_balance"], c.Intent.Balancing = "true", map[string]string{"disable_balance": "false"}
			test.given(&c)
			NewWithT(t).Expect(afterRecords(c, Rollout)).To(test.expected)
		})
	}
}

func TestOnlyAClusterWithNoPastMayBeFounded(t *testing.T) {
	g := NewWithT(t)
	for virgin, size := range map[bool]OmegaMatcher{true: Equal(1), false: Not(Equal(1))} {
		intent := Ledger(Cluster{
			Guarded: true,
			Virgin:  virgin,
			Groups:  []Group{{Role: FE, Name: "fe", Replicas: 3}},
		}).Step.Intent

		g.Expect(intent.Founding).To(Equal(virgin))
		g.Expect(intent.Sizes["fe"]).To(size)
	}
}

func TestRowsAreReadAsDorisWritesThem(t *testing.T) {
	g := NewWithT(t)
	for text, size := range map[string]int64{
		"0.000":     0,
		"0.000 ":    0,
		"512.000 B": 512,
		"1.500 KB":  1536,
		"10.505 GB": 11279657861,
		"":          0,
		"N/A":       0,
	} {
		g.Expect(parseSize(text)).To(Equal(size), text)
	}

	_, err := parseNode(Backends, row{"Host": "a", "HeartbeatPort": "1", "TabletNum": ""})
	g.Expect(err).To(MatchError(ContainSubstring("TabletNum")), "a backend must not pass for empty")

	g.Expect(parseHealth([]row{
		{"DbId": "1", "TabletNum": "5", "VersionIncompleteNum": "2", "ReplicaRelocatingNum": "3"},
		{"DbId": "Total", "TabletNum": "5", "VersionIncompleteNum": "2"},
	})).To(Equal(&Health{Tablets: 5, AtRisk: 2}))
}

func TestNoTextAltersAStatement(t *testing.T) {
	g := NewWithT(t)
	g.Expect(SetRootPassword("123456")).To(Equal("SET PASSWORD = '*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9'"))
	g.Expect(SetRootPassword(`'; DROP USER x; \`)).To(MatchRegexp(`^SET PASSWORD = '\*[0-9A-F]{40}'$`))
	g.Expect(createUserStatement(Account{User: `a'\`, Password: "123456"})).To(Equal(
		`CREATE USER IF NOT EXISTS 'a\'\\'@'%' IDENTIFIED BY PASSWORD '*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9'`))

	g.Expect(dropStatement(Node{
		List: Brokers,
		Name: "a`b",
		Host: `x"\`,
		Port: "1",
	})).To(Equal("ALTER SYSTEM DROP BROKER `a``b` \"x\\\"\\\\:1\""))
}

func TestAnEarlierWalkCountsOnlyForTheSameProcesses(t *testing.T) {
	earlier := healthy(1, 3).Survey

	for name, test := range map[string]struct {
		given  func(c *Cluster)
		counts bool
	}{
		"nothing has changed":     {func(*Cluster) {}, true},
		"a backend has restarted": {func(c *Cluster) { c.node("be-1").Started = "2" }, false},
		"a backend has died":      {func(c *Cluster) { c.node("be-1").Alive = false }, false},
		"the walk has failed":     {func(c *Cluster) { c.Survey.HealthProblem = "no answer" }, false},
	} {
		c := healthy(1, 3)
		c.Survey.Health = nil
		c.Survey.HealthProblem = healthTimedOut
		test.given(&c)

		NewWithT(t).Expect(c.Survey.WithHealthOf(earlier).Health != nil).To(Equal(test.counts), name)
	}
}

func TestRecoveryEndsOnlyOnceThereIsAMaster(t *testing.T) {
	g := NewWithT(t)

	c := healthy(3, 0)
	g.Expect(EndRecovery(c).Step).To(BeNil())

	c.changePods(0, func(ordinal int, pod *Pod) { pod.Recovers = ordinal == 1 })
	g.Expect(EndRecovery(c).Step).To(Equal(&Step{Verb: ForbidRecovery, Pods: []string{"fe-1"}}))

	c.Survey = Survey{Problem: "down"}
	g.Expect(EndRecovery(c).Step).To(BeNil())
}

func TestAdminIsClosedOnlyInAClosedClusterWhereItHasNoPassword(t *testing.T) {
	const statement = "ALTER USER 'admin'@'%' IDENTIFIED BY PASSWORD '*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9'"

	for name, test := range map[string]struct {
		given    func(c *Cluster)
		expected OmegaMatcher
	}{
		"a new cluster":      {func(*Cluster) {}, sends(statement)},
		"an older one":       {func(c *Cluster) { c.AdminPassword = "" }, holds("")},
		"it has one":         {func(c *Cluster) { c.Survey.Passwordless = []string{Root} }, holds("")},
		"another cluster":    {func(c *Cluster) { c.Survey.ClusterID = "8" }, holds("")},
		"with another login": {func(c *Cluster) { c.Survey.AsRoot = false }, holds("")},
	} {
		t.Run(name, func(t *testing.T) {
			c := healthy(1, 0)
			c.AdminPassword = "123456"
			c.Survey.AsRoot = true
			c.Survey.Passwordless = []string{Root, BuiltInAdmin}
			test.given(&c)

			NewWithT(t).Expect(CloseAdmin(c)).To(test.expected)
		})
	}
}

func TestPodsThatLackAClaimAreReplacedFromTheFirst(t *testing.T) {
	for group, first := range []string{"fe-0", "be-0"} {
		c := healthy(3, 3)
		c.Survey.Balancing = nil
		c.changePods(group, func(_ int, pod *Pod) {
			pod.Outdated = true
			pod.LacksClaim = true
		})

		NewWithT(t).Expect(afterRecords(c, Rollout)).To(restarts(first))
	}
}
