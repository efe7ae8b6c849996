package membermodel

import "github.com/quartet-operators/quartet/etcd-druid/internal/member"

// DefaultVersion is that of a Pod that names none.
const DefaultVersion = "3.6.20"

func (p *pod) minor() int { return member.ParseVersion(p.Version).Minor }

func (p *pod) canOpen(c *cluster) bool {
	return c.minor == 0 || p.minor() == c.minor || p.minor() == c.minor+1 && !p.KeepVersion
}

// agreeOnVersion raises the cluster's version to its oldest member's, once all of them can be asked.
func (m *Model) agreeOnVersion(c *cluster) (moved bool) {
	var oldest, asked int
	for _, p := range m.pods {
		if m.volumes[p.Volume].cluster == c && m.runs(p) {
			asked++

			if oldest == 0 || p.minor() < oldest {
				oldest = p.minor()
			}
		}
	}

	moved = oldest > c.minor && (asked == len(c.entries) || c.minor == 0)
	if moved {
		c.minor = oldest
	}

	return moved
}
