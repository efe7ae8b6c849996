package testkit_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
	"github.com/quartet-operators/quartet/shared/example/crds"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	scenario = testkit.Scenario[*api.Website, *balancer]
	step     = testkit.Step[*api.Website, *balancer]
)

var env *testenv.Env

func TestMain(m *testing.M) {
	testenv.Main(m, testenv.Options{CRDs: []string{"../example/crds"}}, func(started *testenv.Env) error {
		env = started
		return nil
	}, api.AddToScheme)
}

func site(replicas int32) *api.Website {
	return &api.Website{
		ObjectMeta: metav1.ObjectMeta{Name: "site"},
		Spec:       api.WebsiteSpec{Page: "one", Replicas: replicas},
	}
}

func scale(replicas int32) step {
	return step{Name: fmt.Sprint("to ", replicas), Edit: func(s *api.Website) { s.Spec.Replicas = replicas }}
}

func suiteWith(bug testkit.Search) testkit.Suite[*api.Website, state, *balancer] {
	token := []client.Object{&corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "balancer"},
		StringData: map[string]string{"token": "31415926535897"},
	}}

	return testkit.Suite[*api.Website, state, *balancer]{
		Env:      env,
		Account:  env.Config,
		Scheme:   scheme.Scheme,
		CRDs:     crds.FS,
		NewModel: func() *balancer { return &balancer{} },
		Define: func(model *balancer, outside testkit.Outside) component.Definition[*api.Website, state] {
			return operator{bug: bug, balancer: model, outside: outside}.definition()
		},
		Scenarios: []scenario{
			{Name: "down and up", Objects: token, Resource: site(2), Steps: []step{scale(1), scale(2)}},
			{
				Name:     "down twice",
				Objects:  token,
				Resource: site(3),
				Steps:    []step{scale(2), scale(1), {Name: "delete", Delete: true}},
			},
		},
		Fields: testkit.Fields[*api.Website]{
			Resource: site(1),
			Objects:  token,
			ByPath: map[string]testkit.Field{
				"spec.page":     {Values: []string{"two", "three"}},
				"spec.pageFrom": {With: "{page: null, pageFrom: a}", Values: []string{"b"}},
				"spec.replicas": {Values: []string{"3", "2"}},
				"spec.expose":   {Values: []string{"true", "false"}},
			},
		},
	}
}

func TestACorrectOperatorPassesEverySearch(t *testing.T) { suiteWith("").Run(t) }

func TestEachSearchFindsItsPlantedBug(t *testing.T) {
	findings := map[testkit.Search]string{
		testkit.Crashes:        `step "to 1": crashing after write 1 \(PATCH websites/site\): --- the outside system`,
		testkit.LostReplies:    `step "to 2": losing the reply to write 1 \(list 1\): "list 1" happened 2 times`,
		testkit.StaleReads:     `with a cache that shows .* as after write \d+ .*claim data-site-1 was deleted while in use`,
		testkit.CoalescedEdits: `(?s)"down twice".*against a fresh install: --- the outside system.*\+\[0 2\]`,
		testkit.EveryField:     `field spec.expose: set to true, it has no effect`,
		testkit.Drift:          `(?s)after editing ConfigMap notice: .*\+  text: hellox`,
		testkit.Stability:      `(?s)with a storm of faults: .*Checked|wrote again: \[PUT websites/site/status\]`,
		testkit.Secrets:        `with the marker as key token of Secret balancer: .* appears in Website site`,
		testkit.Mutations: `(?s)step "create": with pods that come back changed: ` +
			`it has come to rest, but not as expected .*serves no page yet`,
		testkit.BadNeighbour: `beside a resource with spec.replicas: 2147483647: .*TooLarge`,
	}

	for _, search := range testkit.Searches() {
		t.Run(string(search), func(t *testing.T) {
			t.Parallel()

			_, err := suiteWith(search).Search(t, search, testkit.Options{Seed: 7, Soak: true})
			NewWithT(t).Expect(err).To(MatchError(And(MatchRegexp(findings[search]), HaveSuffix(
				"To repeat it: QUARTET_SEED=7 QUARTET_SOAK=1"))))
		})
	}
}

func TestAPublicKeyIsStillSearchedForTheMarker(t *testing.T) {
	suite := suiteWith(testkit.Secrets)
	suite.PublicKeys = []string{"token"}

	_, err := suite.Search(t, testkit.Secrets, testkit.Options{})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("with the marker as key token of Secret balancer")))
}

func TestAFieldFailsUntilItIsCovered(t *testing.T) {
	suite := suiteWith("")
	suite.Fields.ByPath["spec.retired"] = suite.Fields.ByPath["spec.expose"]
	delete(suite.Fields.ByPath, "spec.expose")

	_, err := suite.Search(t, testkit.EveryField, testkit.Options{})
	NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring("field spec.expose is not covered"),
		ContainSubstring("the CRD has no field spec.retired"))))
}

func TestAPanicIsAFinding(t *testing.T) {
	suite := suiteWith("")
	define := suite.Define
	suite.Define = func(model *balancer, outside testkit.Outside) component.Definition[*api.Website, state] {
		definition := define(model, outside)

		// This panics when the page is empty.
		definition.Suspended = func(s *api.Website) bool { return s.Spec.Page[2] == 'x' }

		return definition
	}

	_, err := suite.Search(t, testkit.EveryField, testkit.Options{})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("field spec.pageFrom: the operator panicked")))
}

func TestTheSameSeedMakesTheSameRun(t *testing.T) {
	writes := func(seed uint64) []string {
		var all []string

		suite := suiteWith("")
		suite.Scenarios = suite.Scenarios[1:]
		define := suite.Define
		suite.Define = func(model *balancer, outside testkit.Outside) component.Definition[*api.Website, state] {
			all = append(all, "start")
			return define(model, func(effect string, write func() error) error {
				err := outside(effect, write)
				all = append(all, fmt.Sprint(effect, err))

				return err
			})
		}

		_, err := suite.Search(t, testkit.Stability, testkit.Options{Seed: seed})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())

		return all
	}

	NewWithT(t).Expect(writes(3)).To(And(Equal(writes(3)), Not(Equal(writes(4)))))
}
