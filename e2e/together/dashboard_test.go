package together_test

import (
	"context"
	"encoding/json"
	"errors"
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

// checkDashboard has promtool evaluate each panel's query on what the operators serve now, and wants data from all.
func (s story) checkDashboard(ctx context.Context) {
	stalled := kind.Create(ctx, api,
		"{apiVersion: claim.tmax.io/v1alpha1, kind: ClusterUpdateClaim, metadata: {namespace: "+s.namespace+", name: waits}, spec: {clusterName: sandbox, updatedMasterNum: 3}}")
	Eventually(ctx, stalled.Conditions(ctx)).Should(ContainElement(HavePrefix("Stalled=True")))

	var series, queries []map[string]any
	for _, o := range operators {
		for _, pod := range o.Pods(ctx, api) {
			if pod.Status.PodIP == "" {
				continue
			}

			for line := range strings.Lines(kubectl(ctx, "get --raw", fmt.Sprintf(
				"/api/v1/namespaces/%s/pods/%s:8080/proxy/metrics", o, pod.Name))) {
				if at := strings.LastIndex(line, " "); strings.HasPrefix(line, "quartet_") {
					value, err := strconv.ParseFloat(strings.TrimSpace(line[at:]), 64)
					Expect(err).NotTo(HaveOccurred())
					series = append(series, map[string]any{"series": line[:at], "values": fmt.Sprintf("%f+0x5", value)})
				}
			}
		}
	}

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	text, err := os.ReadFile(kind.Path("monitoring/dashboard.json"))
	Expect(errors.Join(err, json.Unmarshal(text, &dashboard))).To(Succeed())

	for _, panel := range dashboard.Panels {
		queries = append(queries, map[string]any{
			"expr":        "count(" + panel.Targets[0].Expr + ") > bool 0",
			"eval_time":   "5m",
			"exp_samples": []map[string]any{{"labels": "{}", "value": 1}},
		})
	}

	Expect(queries).NotTo(BeEmpty())

	text, err = yaml.Marshal(map[string]any{"tests": []map[string]any{{
		"interval":         "1m",
		"input_series":     series,
		"promql_expr_test": queries,
	}}})

	file := filepath.Join(GinkgoT().TempDir(), "dashboard.yaml")
	Expect(errors.Join(err, os.WriteFile(file, text, 0o600))).To(Succeed())
	kind.Run(ctx, "promtool", "test", "rules", file)
}
