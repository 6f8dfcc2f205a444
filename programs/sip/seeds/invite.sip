INVITE sip:bob@127.0.0.1:5060 SIP/2.0
Via: SIP/2.0/UDP 127.0.0.1:5070;branch=z9hG4bKq7c1e5;rport
Max-Forwards: 70
From: "Caller" <sip:caller@127.0.0.1:5070>;tag=f41x8
To: <sip:bob@127.0.0.1:5060>
Call-ID: k93md27w@127.0.0.1
CSeq: 101 INVITE
Contact: <sip:caller@127.0.0.1:5070>
Content-Type: application/sdp
Content-Length: 159

v=0
o=caller 4811 4812 IN IP4 127.0.0.1
s=call
c=IN IP4 127.0.0.1
t=0 0
m=audio 7078 RTP/AVP 0 8
a=rtpmap:0 PCMU/8000
a=rtpmap:8 PCMA/8000
a=sendrecv
