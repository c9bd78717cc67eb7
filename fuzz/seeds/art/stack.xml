<image w="40" h="20"><stack>
<stack name="trees" isolation="auto" opacity="0.8">
<layer name="shade" src="a.png" x="3" y="-2" composite-op="svg:multiply"/>
<layer name="paint" src="a.png" alpha-preserve="true" composite-op="svg:hue"/>
<layer name="trunks" src="a.png" x="20"/>
</stack>
<layer name="sketch" src="a.png" visibility="hidden"/>
<layer name="sky" src="a.png" opacity="0.5"/>
</stack></image>
