package guard

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestDecide(t *testing.T) {
	for name, c := range map[string]struct {
		role    *string
		dropped string
		want    Plan
	}{
		"empty":                 {nil, "fe_1\n", Plan{Watch: true}},
		"a member":              {new("#Mon\nrole=FOLLOWER\nname=fe_2\n"), "fe_1\nfe_22\n", Plan{}},
		"dropped":               {new("role=FOLLOWER\r\nname=fe_2\r\n"), "fe_1\r\nfe_2", Plan{SetAside: "fe_2", Watch: true}},
		"dropped, with colons":  {new(`name=fd00\:\:1_9010_7`), "fd00::1_9010_7\n", Plan{SetAside: "fd00::1_9010_7", Watch: true}},
		"a file with no name":   {new(""), "\n\n", Plan{}},
		"the name in a comment": {new("#name=fe_1\nname=fe_2"), "fe_1", Plan{}},
	} {
		NewWithT(t).Expect(Decide(c.role, c.dropped)).To(Equal(c.want), name)
	}
}

func TestJudge(t *testing.T) {
	const script = "/opt/apache-doris/fe/bin/start_fe.sh"
	for _, c := range []struct {
		command, found string
		want           Verdict
	}{
		{"bash " + script + " --console", "", Forbidden},
		{"bash " + script + " --console", "false", Forbidden},
		{"bash " + script + " --console", "true\n", Founds},
		{script + " --console", "", Forbidden},
		{"/bin/bash " + script + " --console --helper fe-1:9010", "", Joins},
		{"java -Xmx8g org.apache.doris.DorisFE", "", Forbidden},
		{"java org.apache.doris.DorisFE -helper fe-1:9010", "", Joins},
		{"dirname " + script, "", Unrelated},
		{"java -Xms32M -version", "", Unrelated},
		{"bash /opt/apache-doris/fe_entrypoint.sh fe", "", Unrelated},
		{"", "", Unrelated},
	} {
		NewWithT(t).Expect(Judge(strings.Fields(c.command), c.found)).To(Equal(c.want), c.command)
	}
}

func TestParseCommand(t *testing.T) {
	g := NewWithT(t)
	g.Expect(ParseCommand(strings.Fields("--meta-dir /m -- entry --meta-dir x"))).To(Equal(Command{"/m", []string{"entry", "--meta-dir", "x"}}))

	for _, bad := range []string{"", "--meta-dir /m --", "--meta-dir m -- entry", "--meta-dir /m entry x"} {
		g.Expect(ParseCommand(strings.Fields(bad))).Error().To(MatchError(ContainSubstring("--meta-dir DIR")), bad)
	}
}
