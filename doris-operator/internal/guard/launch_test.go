package guard

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestClassifyLaunch(t *testing.T) {
	const script = "/opt/apache-doris/fe/bin/start_fe.sh"

	g := NewWithT(t)

	tests := []struct {
		command   string
		foundFile string
		want      Launch
	}{
		{command: "bash " + script + " --console", want: ForbiddenFounding},
		{command: "bash " + script + " --console", foundFile: "false", want: ForbiddenFounding},
		{command: "bash " + script + " --console", foundFile: "true\n", want: AllowedFounding},
		{command: script + " --console", want: ForbiddenFounding},
		{command: "/bin/bash " + script + " --console --helper fe-1:9010", want: Joining},
		{command: "java -Xmx8g org.apache.doris.DorisFE", want: ForbiddenFounding},
		{command: "java org.apache.doris.DorisFE -helper fe-1:9010", want: Joining},
		{command: "dirname " + script, want: NoLaunch},
		{command: "java -Xms32M -version", want: NoLaunch},
		{command: "bash /opt/apache-doris/fe_entrypoint.sh fe", want: NoLaunch},
		{command: "", want: NoLaunch},
	}

	for _, test := range tests {
		launch := ClassifyLaunch(strings.Fields(test.command), test.foundFile)

		g.Expect(launch).To(Equal(test.want), test.command)
	}
}
