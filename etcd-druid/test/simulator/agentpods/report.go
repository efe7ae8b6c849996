package agentpods

import (
	"encoding/json"
	"net/http"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

var web = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

func (p *Pod) url(path string) string {
	return member.Listener{Port: p.Config.ReportPort}.URL(p.Address) + path
}

// Report asks the agent once.
func (p *Pod) Report() (report member.Report, err error) {
	response, err := web.Get(p.url(member.ReportPath))
	if err != nil {
		return report, err
	}
	defer response.Body.Close()

	err = json.NewDecoder(response.Body).Decode(&report)

	// Other tests share the disk.
	if report.Space != nil {
		report.Space.Free = 0
	}

	return report, err
}

// Status is the HTTP status with which the agent answers at a path.
func (p *Pod) Status(path string) (int, error) {
	response, err := web.Get(p.url(path))
	if err != nil {
		return 0, err
	}

	return response.StatusCode, response.Body.Close()
}

// Await returns the first report that meets every condition.
func (p *Pod) Await(conditions ...OmegaMatcher) (report member.Report) {
	p.t.Helper()

	p.g.Eventually(func() (_ member.Report, err error) {
		report, err = p.Report()
		return report, err
	}).Should(And(conditions...))

	return report
}
