package hints

import (
	"bytes"
	"slices"
)

const tlsOff = "TLS verification switched off"

var insecureSettings = ofRule(insecureSetting, []group{
	{
		reason: tlsOff,
		in:     anySource,
		where:  inCode,
		when:   isNotCompared,
		phrases: `insecureskipverify=true|insecure_skip_verify=true
		insecure-skip-tls-verify|skip_tls_verify=true|skiptlsverify=true|rejectunauthorized=false
		node_tls_reject_unauthorized=0|strictssl=false|strict-ssl=false|verify_ssl=false|ssl_verify=false
		sslverify=false|tls_verify=false|verify_certs=false|validate_certs=false|validate_certs=no
		git_ssl_no_verify=true|git_ssl_no_verify=1|pythonhttpsverify=0|check_hostname=false|cert_none
		create_unverified_context|verify_none|danger_accept_invalid_certs(true|danger_accept_invalid_hostnames(true
		sslverifymode::none|noophostnameverifier|allow_all_hostname_verifier|trustallstrategy
		insecuretrustmanagerfactory|hostnameverifier*-> true|dangerousacceptanyservercertificatevalidator
		validationcallback*> true|validationcallback*{ return true
		ssl_verifypeer, 0*|ssl_verifypeer, false|ssl_verifyhost, 0*|ssl_verifyhost, false`,
	},
	{reason: tlsOff, in: python | ruby, where: inCode, phrases: `verify=false`},
	{reason: tlsOff, in: shell, where: inCode, when: isNotLocal, phrases: `curl* --insecure|--no-check-certificate
		--trusted-host`},
	{reason: tlsOff, in: shell, where: inCode, when: hasInsecureFlag, phrases: `curl`},
	{
		reason: "Connection without TLS",
		in:     anySource,
		where:  outsideComments,
		when:   isNotLocal,
		phrases: `sslmode=disable
		trustservercertificate=true|usessl=false|grpc.withinsecure(`,
	},
	{reason: "Outdated TLS version allowed", in: anySource, where: inCode, phrases: `minversion=tls.versiontls10
		minversion=tls.versiontls11|minversion=tlsv1.1|protocol_tlsv1_1|protocol_sslv3|securityprotocoltype.ssl3`},
	{reason: "Host key check switched off", in: anySource, where: outsideComments, phrases: `insecureignorehostkey(
		stricthostkeychecking=no|autoaddpolicy(|host_key_checking=false|verify_host_key: :never`},
	{reason: "Signature check switched off", in: anySource, where: inCode, phrases: `verify_signature=false
		unsafeallownonesignaturetype|validateissuersigningkey=false|requiresignedtokens=false|ignoreexpiration=true
		--allow-unauthenticated|--nogpgcheck|gpgcheck=0|gosumdb=off`},
	{reason: "CSRF protection switched off", in: anySource, where: inCode, phrases: `@csrf_exempt|csrf_enabled=false
		csrf().disable(|csrf(*disable|skip_forgery_protection|skip_before_action :verify_authenticity_token
		[ignoreantiforgerytoken`},
	{reason: "Requests allowed from any origin", in: anySource, where: outsideComments, when: allowsAll,
		phrases: `access-control-allow-origin|alloworigins|allowedorigins|allow_origins`},
	{reason: "Requests allowed from any origin", in: anySource, where: inCode, phrases: `allowanyorigin(
		allowallorigins=true|allow_all_origins=true|origin_allow_all=true`},
	{
		reason:  "Cookie protection switched off",
		in:      anySource,
		where:   inCode,
		phrases: `httponly=false|cookie_secure=false`,
	},
	{reason: "Isolation switched off", in: anySource, where: inCode, phrases: `privileged=true|--privileged
		allowprivilegeescalation=true|websecurity=false|contextisolation=false|nodeintegration=true`},
	{reason: "Untrusted data can run as code", in: python | ruby, where: inCode, phrases: `shell=true|yaml.unsafe_load
		yaml.unsafeloader|autoescape=false|app.run(*debug=true`},
	{
		reason: "Files made writable by everyone",
		in:     anySource,
		where:  inCode,
		phrases: `chmod 777|chmod -r 777|chmod 0777
		chmod(*, 0777|chmod(*, 0o777`,
	},
})

var localHosts = list("localhost|127.0.0.1|[::1]")

var comparers = list("== |!= | is | is not ")

// isNotCompared lets pass code that only asks whether a setting has a value, as in "== ssl.CERT_NONE".
func isNotCompared(m *match, _ *surroundings) bool {
	return !endsWith(string(m.before[:bytes.LastIndexByte(m.before, ' ')+1]), comparers)
}

func isNotLocal(m *match, _ *surroundings) bool {
	return !mentions(m.before, localHosts) && !mentions(m.text, localHosts) && !mentions(m.rest, localHosts)
}

// hasInsecureFlag finds curl's -k, also among other flags as in -sSk.
func hasInsecureFlag(m *match, s *surroundings) bool {
	command, _, _ := bytes.Cut(m.rest, []byte("|"))
	return isNotLocal(m, s) && slices.ContainsFunc(bytes.Fields(command), func(word []byte) bool {
		return len(word) <= len("-fsSLk") && word[0] == '-' && bytes.Contains(word, []byte("k")) && word[1] != '-'
	})
}

func allowsAll(m *match, _ *surroundings) bool { return mentions(m.rest, list(`"*"|'*'`)) }
