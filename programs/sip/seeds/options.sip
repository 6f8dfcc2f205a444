OPTIONS sip:bob@127.0.0.1:5060 SIP/2.0
Via: SIP/2.0/UDP 127.0.0.1:5070;branch=z9hG4bKr2d8a6;rport
Max-Forwards: 70
From: <sip:caller@127.0.0.1:5070>;tag=g52y9
To: <sip:bob@127.0.0.1:5060>
Call-ID: p64ne38z@127.0.0.1
CSeq: 202 OPTIONS
Accept: application/sdp
User-Agent: gamefuzz/1
Content-Length: 0

