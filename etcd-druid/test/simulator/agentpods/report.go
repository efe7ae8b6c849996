package agentpods

import (
	"encoding/json"
	"net/http"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// httpClient keeps no connections, because tests restart the agents that it calls.
var httpClient = &http.Client{Timeout: callTimeout, Transport: &http.Transport{DisableKeepAlives: true}}

func (p *Pod) agentURL(path string) string {
	return "http://" + p.hostPort(p.Config.ReportPort) + path
}

// Report asks the agent for its report, once. The free space in it is always zero, because other tests share the disk
// and would make two reports differ.
func (p *Pod) Report() (member.Report, error) {
	response, err := httpClient.Get(p.agentURL(member.ReportPath))
	if err != nil {
		return member.Report{}, err
	}
	defer response.Body.Close()

	var report member.Report
	if err := json.NewDecoder(response.Body).Decode(&report); err != nil {
		return member.Report{}, err
	}

	if report.Space != nil {
		report.Space.Free = 0
	}

	return report, nil
}

// Status returns the HTTP status code with which the agent answers at a path.
func (p *Pod) Status(path string) (int, error) {
	response, err := httpClient.Get(p.agentURL(path))
	if err != nil {
		return 0, err
	}

	if err := response.Body.Close(); err != nil {
		return 0, err
	}

	return response.StatusCode, nil
}

// Await waits for a report that meets every condition, and returns it.
func (p *Pod) Await(conditions ...OmegaMatcher) member.Report {
	p.t.Helper()

	var latest member.Report
	p.g.Eventually(func() (member.Report, error) {
		report, err := p.Report()
		latest = report

		return report, err
	}).Should(And(conditions...))

	return latest
}
