package together_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// unapprovedUpdateClaim stalls, which gives the panel of stalled resources something to show.
const unapprovedUpdateClaim = `
apiVersion: claim.tmax.io/v1alpha1
kind: ClusterUpdateClaim
metadata: {namespace: %s, name: waits}
spec: {clusterName: sandbox, updatedMasterNum: 3}
`

// checkDashboard checks that the query of each panel returns data. It has promtool evaluate the queries on the
// metrics that the operators serve.
func (s testScenario) checkDashboard(ctx context.Context) {
	stalled := kind.Create(ctx, api, fmt.Sprintf(unapprovedUpdateClaim, s.namespace))
	Eventually(ctx, stalled.Conditions(ctx)).Should(ContainElement(HavePrefix("Stalled=True")))

	series := scrapeOperators(ctx)
	queries := panelQueries()
	Expect(queries).NotTo(BeEmpty())

	text, err := yaml.Marshal(map[string]any{"tests": []map[string]any{{
		"interval":         "1m",
		"input_series":     series,
		"promql_expr_test": queries,
	}}})
	Expect(err).NotTo(HaveOccurred())

	file := filepath.Join(GinkgoT().TempDir(), "dashboard.yaml")
	Expect(os.WriteFile(file, text, 0o600)).To(Succeed())

	kind.Run(ctx, "promtool", "test", "rules", file)
}

// scrapeOperators returns the quartet_ metrics of every operator, as promtool's input series.
func scrapeOperators(ctx context.Context) []map[string]any {
	var series []map[string]any

	for _, operator := range operators {
		for _, pod := range operator.Pods(ctx, api) {
			if pod.Status.PodIP == "" {
				continue
			}

			path := fmt.Sprintf("/api/v1/namespaces/%s/pods/%s:8080/proxy/metrics", operator, pod.Name)
			metrics := kubectl(ctx, "get --raw", path)
			series = append(series, parseSeries(metrics)...)
		}
	}

	return series
}

// parseSeries turns each quartet_ sample into a series that keeps its value for five minutes.
func parseSeries(metrics string) []map[string]any {
	var series []map[string]any

	for line := range strings.Lines(metrics) {
		if !strings.HasPrefix(line, "quartet_") {
			continue
		}

		// A label's value may contain spaces, so the sample's value is what follows the last one.
		lastSpace := strings.LastIndex(line, " ")
		value, err := strconv.ParseFloat(strings.TrimSpace(line[lastSpace:]), 64)
		Expect(err).NotTo(HaveOccurred())

		series = append(series, map[string]any{"series": line[:lastSpace], "values": fmt.Sprintf("%f+0x5", value)})
	}

	return series
}

// panelQueries returns a promtool test for each panel, which passes if the panel's query returns any series.
func panelQueries() []map[string]any {
	text, err := os.ReadFile(kind.Path("monitoring/dashboard.json"))
	Expect(err).NotTo(HaveOccurred())

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}

	Expect(json.Unmarshal(text, &dashboard)).To(Succeed())

	var queries []map[string]any

	for _, panel := range dashboard.Panels {
		queries = append(queries, map[string]any{
			"expr":        "count(" + panel.Targets[0].Expr + ") > bool 0",
			"eval_time":   "5m",
			"exp_samples": []map[string]any{{"labels": "{}", "value": 1}},
		})
	}

	return queries
}
