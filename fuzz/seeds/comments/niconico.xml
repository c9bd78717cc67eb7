<packet><chatserver/><chat vpos="-150" mail="184 ue big pink" user_id="u">a</chat></packet>
