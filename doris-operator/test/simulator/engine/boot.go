package engine

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/meta"
)

const recoveryFlag = "--metadata_failure_recovery"

// Start is one launch of Doris in a pod.
type Start struct {
	Pod, Image string
	// Recovery is true of an FE that is told to recover.
	Recovery bool
}

// metadata is what an FE keeps on its volume. All members read one catalog, so none is ever behind.
type metadata struct {
	cluster *cluster
	member  *frontend
}

// roleFile follows Storage.java.
func (m *metadata) roleFile() string {
	return fmt.Sprintf("role=%s\nname=%s\n", m.member.role(), m.member.name)
}

// RoleFile is what a container would find in DIR/image/ROLE, and nil if there is none.
func (s *Sim) RoleFile(c Container, dir string) *string {
	defer s.lock()()

	if found := s.metadata[c.place(dir)]; found != nil {
		return new(found.roleFile())
	}

	return nil
}

// SetAside leaves a container's directory without metadata.
func (s *Sim) SetAside(c Container, dir string) {
	defer s.lock()()

	delete(s.metadata, c.place(dir))
}

// Launch runs what Status.Launch has announced.
func (s *Sim) Launch(id string) {
	defer s.lock()()

	p := s.process(id)
	if p == nil || p.stage != scripting || p.launch == nil {
		return
	}

	s.launch(p)
}

// LaunchCommand starts Doris for an entry point that runs outside the simulator, as a real one does.
func (s *Sim) LaunchCommand(c Container, command []string) {
	defer s.lock()()

	p := s.start(c)
	p.launch = command
	if i := slices.Index(command, "--helper"); i >= 0 && p.mode() == classic {
		// A helper that does not answer leaves the FE waiting. It founds nothing.
		p.helper = &cluster{}
		if helper, err := s.reach(p, command[i+1], "edit_log_port"); err == nil {
			p.helper = helper.metadata.cluster
		}
	}

	s.launch(p)
}

func (s *Sim) launch(p *process) {
	p.stage = booting
	p.launched = s.clock
	p.note = ""
	p.address, p.ports = p.host(), p.Ports()

	s.starts = append(s.starts, Start{Pod: p.Pod, Image: p.Image, Recovery: slices.Contains(p.launch, recoveryFlag)})
	s.busy = true
}

// boot takes a launched process as far as it can get.
func (s *Sim) boot(p *process) {
	if p.stage != booting {
		return
	}

	place := p.place(p.DataDirs()...)
	switch p.Role() {
	case FE:
		if err := s.bootFE(p, place); err != nil {
			p.note = err.Error()
			return
		}
	case BE:
		if s.disks[place] == nil {
			s.disks[place] = &disk{}
		}

		p.disk = s.disks[place]

		logPlace := p.place(p.LogDirs()...)
		s.logs[logPlace] = cmp.Or(s.logs[logPlace], &commitLog{})
		p.log = s.logs[logPlace]
	case MetaService:
		p.store = s.store(p.foundationDB())
	}

	p.stage, p.serving, s.busy = running, p.Role() != FE, true
}

// bootFE follows Env.java and CloudEnv.java.
func (s *Sim) bootFE(p *process, place string) (err error) {
	var instance *meta.Instance
	if p.mode() != classic {
		instance, err = s.instanceOf(p)
		if err != nil {
			return err
		}
	}

	p.metadata = s.metadata[place]
	if p.metadata == nil {
		if p.mode() == cloud {
			p.helper, err = s.cloudHelper(p, instance)
			if err != nil {
				return err
			}
		}

		founds := p.helper == nil
		if p.mode() == registered {
			founds = p.nodeType() == "FE_MASTER"
			p.helper = find(s.clusters, func(c *cluster) bool { return c.instance == instance && c.master != nil })
		}

		if founds {
			p.helper = s.found(p, instance)
		} else if p.helper == nil || p.helper.master == nil {
			return errNoMaster
		}

		member := find(p.helper.frontends, func(f *frontend) bool { return f.is(p.address, p.ports["edit_log_port"]) })
		if member == nil || member.stored.status == statusDropped {
			return fmt.Errorf("current node %s is not added to the cluster", p.address)
		}

		p.metadata = &metadata{p.helper, member}
		s.metadata[place] = p.metadata
	}

	p.metadata.member.joined = true
	if slices.Contains(p.launch, recoveryFlag) {
		s.resetGroup(p)
	}

	p.settings = maps.Clone(defaultSettings)
	p.note = "it waits for a master that knows it by this name and address"
	for key := range p.settings {
		if value := p.Conf(key); value != "" {
			p.settings[key] = value
		}
	}

	return nil
}

// resetGroup makes a recovering FE the only voter, whoever else runs. Source: BDBEnvironment.java.
func (s *Sim) resetGroup(p *process) {
	c := p.metadata.cluster
	others := where(s.members(c), func(other *process) bool { return other.serving })
	if len(others) > 0 {
		s.harm(SecondCluster, "%s has recovered by itself, while %s serves", p.Pod, others[0].Pod)
	}

	for _, f := range c.frontends {
		f.joined = f == p.metadata.member
	}
}

// found gives a classic cluster an ID of its own. A disaggregated one is told its ID, so a split does not show there.
// Source: Env.java, Auth.java.
func (s *Sim) found(p *process, instance *meta.Instance) *cluster {
	c := &cluster{
		name:      p.Namespace + "/" + p.Group(),
		mode:      p.mode(),
		instance:  instance,
		added:     map[string]int{},
		databases: []string{internalDB},
	}

	_, c.metaService = p.Peers()
	c.colocation = map[string][]*bucket{}
	earlier := where(s.clusters, func(other *cluster) bool { return other.name == c.name })
	if slices.ContainsFunc(earlier, s.remains) {
		s.harm(SecondCluster, "%s has founded a second cluster", p.Pod)
	}

	c.id = strconv.Itoa(int(crc32.ChecksumIEEE(fmt.Append(nil, c.name, len(earlier))) >> 1))
	if c.mode == cloud {
		c.id = instance.ID
	}

	c.users = map[string]*user{
		root:    {hash: p.Conf("initial_root_password"), node: true, admin: true},
		"admin": {admin: true},
	}

	s.addFrontend(c, p.address, p.ports["edit_log_port"], true)
	s.clusters = append(s.clusters, c)

	return c
}

// remains is true while any volume holds a part of the cluster.
func (s *Sim) remains(c *cluster) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.metadata)), func(m *metadata) bool { return m.cluster == c }) ||
		c.mode == classic && slices.ContainsFunc(slices.Collect(maps.Values(s.disks)), func(d *disk) bool { return d.clusterID == c.id })
}
