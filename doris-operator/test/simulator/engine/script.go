package engine

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// script is one pass of an entry point's loop. What it has registered, the next pass finds.
// Source: the *_entrypoint.sh files in docker/runtime.
func (s *Sim) script(p *process) Status {
	role := p.Role()
	switch {
	case role == "":
		return Status{Failed: true, Note: fmt.Sprintf("the image has no command %q", p.Command)}
	case p.mode() != classic && s.releaseOf(p) == Release21:
		return Status{Failed: true, Note: "the images of 2.1 have no disaggregated entry points"}
	case role == MetaService && p.foundationDB() == "":
		return Status{Failed: true, Note: "neither FDB_ENDPOINT nor fdb_cluster is set"}
	case role != MetaService && p.mode() != registered && p.argument() == "":
		return Status{Failed: true, Note: "the entry point needs the FEs' address as its argument"}
	}

	launch := []string{Root + "/" + string(role) + "/bin/start_" + string(role) + ".sh", "--console"}
	var err error
	switch {
	case role == MetaService:
	case p.mode() == registered:
		err = s.registerAtMetaService(p)
	case role == FE && !s.scriptSeesMetadata(p):
		return s.scriptOfEmptyFE(p, launch)
	case role == FE:
		if _, found := p.annotation("selectdb.com.doris/recovery"); found {
			launch = append(launch, recoveryFlag)
		}
	default:
		err = s.register(p)
	}

	if err != nil {
		return Status{Note: err.Error()}
	}

	_, mounted := p.confFile()
	if mounted && role == BE && p.mode() == cloud && s.releaseOf(p) == Release30 {
		p.localMode = p.Conf("deploy_mode") != "cloud"
	}

	for _, key := range []string{"selectdb.com.doris/runmode", "apache.org.doris/runmode"} {
		if value, _ := p.annotation(key); value == "debug" {
			return Status{Parked: true, Note: "it is in debug mode"}
		}
	}

	return Status{Launch: launch}
}

// scriptSeesMetadata looks only in the default meta_dir before 4.0.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh.
func (s *Sim) scriptSeesMetadata(p *process) bool {
	if s.releaseOf(p) == Release40 || p.RoleFileLinked {
		return s.metadata[p.place(p.DataDirs()...)] != nil
	}

	return s.metadata[p.place(DefaultMetaDir)] != nil
}

func (c Container) foundationDB() string {
	return cmp.Or(c.Env["FDB_ENDPOINT"], c.Conf("fdb_cluster"))
}

// scriptOfEmptyFE takes any failure for the lack of a master, a refused login too, as the images do.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh.
func (s *Sim) scriptOfEmptyFE(p *process, launch []string) Status {
	session, err := s.logIn(p)
	if err != nil {
		if p.Ordinal() > 0 {
			return Status{Note: err.Error()}
		}

		if s.clock-p.created < s.Search {
			s.busy = true
			return Status{Note: err.Error()}
		}

		p.helper = nil

		return Status{Launch: launch, Note: err.Error()}
	}

	followers, err := strconv.Atoi(p.Env["ELECT_NUMBER"])
	if err != nil {
		followers = map[mode]int{classic: 3, cloud: 1}[p.mode()]
	}

	role := "OBSERVER"
	c := session.cluster()
	port := p.Port("edit_log_port")

	if p.Ordinal() < followers {
		role = "FOLLOWER"
	}

	if _, password := p.account(); password != "" {
		s.createAccount(p, session)
	}

	if !slices.ContainsFunc(c.frontends, func(f *frontend) bool { return f.host == p.host() }) {
		if _, err := s.execute(session, fmt.Sprintf(`ALTER SYSTEM ADD %s "%s:%d";`, role, p.host(), port)); err != nil {
			return Status{Note: err.Error()}
		}
	}

	p.helper = c
	if p.mode() == cloud && s.releaseOf(p) == Release30 {
		// That script names no helper, even for an FE that joins.
		return Status{Launch: launch}
	}

	return Status{Launch: append(launch, "--helper", fmt.Sprintf("%s:%d", c.master.address, port))}
}

// register is a BE's and a broker's, at every start. It looks for its host alone, whatever the port.
// Source: be_entrypoint.sh, be_disaggregated_entrypoint.sh, broker_entrypoint.sh.
func (s *Sim) register(p *process) error {
	session, err := s.logIn(p)
	if err != nil {
		return err
	}

	list := "SHOW BACKENDS;"
	add := fmt.Sprintf(`ALTER SYSTEM ADD BACKEND "%s:%d"`, p.host(), p.Port("heartbeat_service_port"))
	if group := p.Env["COMPUTE_GROUP_NAME"]; p.Role() == Broker {
		list = "SHOW BROKER;"
		add = fmt.Sprintf(`ALTER SYSTEM ADD BROKER broker001 "%s:%d"`, p.host(), p.Port("broker_ipc_port"))
	} else if group != "" && p.mode() == cloud {
		add += fmt.Sprintf(` PROPERTIES ("tag.compute_group_name" = "%s")`, group)
	}

	listed, err := s.execute(session, list)
	if err != nil || slices.ContainsFunc(listed.Rows, func(row []string) bool { return slices.Contains(row, p.host()) }) {
		return err
	}

	if p.Role() == BE {
		s.createAccount(p, session)
	}

	_, err = s.execute(session, add)

	return err
}

// account loses a file's last newlines, as the shell does.
// Source: fe_entrypoint.sh.
func (c Container) account() (user, password string) {
	user = cmp.Or(c.Env["USER"], root)
	password = c.Env["PASSWD"]

	if text, found := c.Files["/etc/basic_auth/username"]; found {
		user = strings.TrimRight(text, "\n")
	}

	if text, found := c.Files["/etc/basic_auth/password"]; found {
		password = strings.TrimRight(text, "\n")
	}

	return user, password
}

// logIn returns a session at an FE that has a master: as root with no password, or else as the pod's account.
// Source: fe_entrypoint.sh, be_entrypoint.sh.
func (s *Sim) logIn(p *process) (*session, error) {
	addresses, _ := p.Peers()
	var failures []error
	for _, address := range addresses {
		fe, err := s.reach(p, address, "query_port")
		if err != nil {
			failures = append(failures, err)
			continue
		}

		session := &session{fe: fe, user: root}
		user, password := p.account()
		users := session.cluster().users
		switch {
		case fe.Conf("enable_tls") == "true" && p.Conf("enable_tls") != "true":
			err = errors.New("the FE takes only TLS")
		case users[root].hash == "":
		case p.Role() != FE && strings.ContainsAny(password, " \t\n"):
			err = errors.New("the script passes the password unquoted, and the shell splits it")
		case users[user] == nil || users[user].hash != hashOf(password):
			err = accessDenied(user)
		default:
			session.user = user
		}

		if err == nil {
			_, err = s.execute(session, "show frontends;")
			if err == nil {
				return session, nil
			}
		}

		failures = append(failures, err)
	}

	return nil, cmp.Or(errors.Join(failures...), errors.New("it has no FE's address"))
}

// createAccount acts only while root has no password, and ignores a failure. The password goes into the
// statement as it is, and GRANT leaves the name unquoted. The scripts of 2.1 create no account.
// Source: fe_entrypoint.sh, be_entrypoint.sh.
func (s *Sim) createAccount(p *process, at *session) {
	if s.releaseOf(p) == Release21 || at.cluster().users[root].hash != "" {
		return
	}

	// The script of 3.0 finds the name as a word anywhere in the list, even as root's role, which is "operator".
	user, password := p.account()
	grants, _ := s.execute(at, "SHOW ALL GRANTS")
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(user) + `\b`)
	if s.releaseOf(p) == Release30 && word.MatchString(fmt.Sprint(grants.Rows)) {
		return
	}

	if _, err := s.execute(at, fmt.Sprintf("CREATE USER '%s' IDENTIFIED BY '%s'", user, password)); err == nil {
		_, _ = s.execute(at, "GRANT NODE_PRIV ON *.*.* TO "+user)
	}
}

// QueryAs runs a statement the way that a container's entry point would, before that has started.
func (s *Sim) QueryAs(c Container, statement string) ([]map[string]string, error) {
	defer s.lock()()

	session, err := s.logIn(&process{Container: c})
	if err != nil {
		return nil, err
	}

	result, err := s.execute(session, statement)

	return result.byColumn(), err
}
